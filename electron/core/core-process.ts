// The entry of the utility process that runs the core, so that nothing it does can stall a window.
import { createBirpc } from "birpc";
import type { MessagePortMain } from "electron";
import { type Method, openLectern } from "#core/api/lectern.js";
import { toFailure } from "#core/base/errors.js";
import { utilityHost } from "./host.js";
import type { CoreEnd, PageEnd, ToCore } from "./messages.js";

// A library that cannot be opened fails every call with the reason, which the page shows.
const opening = Promise.resolve().then(() => openLectern({ host: utilityHost, watch: true }));
const opened = opening.catch(() => undefined);

const coreEnd: CoreEnd = {
  call: (name, input) =>
    opening
      .then((lectern) => lectern.call(name as Method, input as never))
      .then(
        (result) => ({ result }),
        (error: unknown) => ({ failure: toFailure(error) }),
      ),
};

async function servePage(port: MessagePortMain): Promise<void> {
  const page = createBirpc<PageEnd, CoreEnd>(coreEnd, {
    post: (message) => port.postMessage(message),
    on: (receive) => port.on("message", ({ data }) => receive(data)),
    eventNames: ["event"],
  });
  const unsubscribe = (await opened)?.subscribe((event) => void page.event(event));
  port.once("close", () => unsubscribe?.()).start();
}

process.on("SIGINT", () => {});
process.parentPort.on("message", ({ data, ports }) => {
  const { kind } = data as ToCore;
  if (kind === "page") void servePage(ports[0]!);
  if (kind === "close") void opened.then((lectern) => lectern?.close()).finally(() => process.exit());
});
