import { type BirpcReturn, createBirpc } from "birpc";
import { t } from "i18next";
import type { CoreEnd, PageEnd } from "../../electron/core/messages.js";
import { CoreError, desktop, type Transport } from "./transport.js";

/** In the desktop app the page talks straight to the core's process. */
export const portTransport: Transport = (listeners) => {
  const connected = Promise.withResolvers<void>();
  let core: BirpcReturn<CoreEnd, PageEnd> | undefined;

  window.addEventListener("message", ({ source, data, ports: [port] }) => {
    if (source !== window || data !== "core-port" || !port) return;
    const lost = core;
    core = createBirpc<CoreEnd, PageEnd>(
      { event: (event) => listeners.event(event) },
      {
        post: (message) => port.postMessage(message),
        on: (receive) => (port.onmessage = ({ data }) => void receive(data)),
        timeout: -1,
      },
    );
    connected.resolve();
    lost?.$close(new CoreError({ code: "unavailable", message: t("app.interrupted") }));
    if (lost) listeners.reconnected();
  });
  desktop!.connect();

  return async (name, input) => {
    await connected.promise;
    const reply = await core!.call(name, input);
    if ("failure" in reply) throw new CoreError(reply.failure);
    return reply.result;
  };
};
