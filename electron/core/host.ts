import { type MessagePortMain, net } from "electron";
import type { Host } from "#core/base/processes/host.js";
import { nodeHost } from "#core/base/processes/node-host.js";
import type { ToCore, ToMain } from "./messages.js";

const tellMain = (message: ToMain) => process.parentPort.postMessage(message);

const workers = new Map<number, { spawned(port: MessagePortMain): void; exited(): void }>();
let lastId = 0;

process.parentPort.on("message", ({ data, ports }) => {
  const message = data as ToCore;
  if (message.kind === "spawned") workers.get(message.id)?.spawned(ports[0]!);
  if (message.kind === "exited") {
    workers.get(message.id)?.exited();
    workers.delete(message.id);
  }
});

/** The host for a core in a utility process. The main process starts each worker, and the two then talk directly. */
export const utilityHost: Host = {
  spawn(module) {
    const id = ++lastId;
    const [port, exit] = [Promise.withResolvers<MessagePortMain>(), Promise.withResolvers<void>()];
    workers.set(id, { spawned: port.resolve, exited: exit.resolve });
    tellMain({ kind: "spawn", id, module });
    return {
      post: (message) => void port.promise.then((port) => port.postMessage(message)),
      listen: (receive) =>
        void port.promise.then((port) => port.on("message", ({ data }) => receive(data)).start()),
      exited: exit.promise,
      kill: () => tellMain({ kind: "kill", id }),
    };
  },

  // Chromium knows the system's proxy. On Linux it keeps its own list of authorities, and Node may know one that it lacks.
  fetch: (url, init) =>
    net.fetch(url, init).catch((error: Error) => {
      if (error.message.includes("ERR_CERT_AUTHORITY_INVALID")) return nodeHost.fetch(url, init);
      throw error;
    }),
};
