import { t } from "i18next";
import type { Event } from "#core/api/events.js";
import type { Failure } from "#core/base/errors.js";
import { CoreError, type Transport, type TransportListeners } from "./transport.js";

const RETRY_MS = 1000;

/** The address that `lectern serve` prints ends in the token. It is kept for this tab, and out of the history. */
function authorization(): Record<string, string> {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given) {
    sessionStorage.setItem("token", given);
    history.replaceState(null, "", "/");
  }
  return { authorization: `Bearer ${sessionStorage.getItem("token")}` };
}

export const httpTransport: Transport = (listeners) => {
  const listening = Promise.withResolvers<void>();
  void followEvents(listeners, listening.resolve);

  return async (name, input) => {
    // Or a call's first events could be missed.
    await listening.promise;
    const response = await fetch(`/api/${name}`, {
      method: "POST",
      headers: { ...authorization(), "content-type": "application/json" },
      body: JSON.stringify(input),
    }).catch(() => {
      throw new CoreError({ code: "unavailable", message: t("app.serverGone") });
    });
    if (!response.ok) throw new CoreError((await response.json()) as Failure);
    const isBytes = response.headers.get("content-type") === "application/octet-stream";
    return isBytes ? new Uint8Array(await response.arrayBuffer()) : (response.json() as Promise<unknown>);
  };
};

/** `EventSource` cannot send a token. */
async function followEvents(listeners: TransportListeners, tried: () => void): Promise<never> {
  for (let isFirst = true; ; isFirst = false) {
    try {
      const response = await fetch("/api/events", { headers: authorization() }).finally(tried);
      if (response.ok && !isFirst) listeners.reconnected();
      const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
      for (let rest = "", piece; !(piece = await reader.read()).done;) {
        const lines = (rest + piece.value).split("\n");
        rest = lines.pop()!;
        for (const line of lines)
          if (line.startsWith("data: ")) listeners.event(JSON.parse(line.slice("data: ".length)) as Event);
      }
    } catch {
      // Calls report that the server has gone.
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
