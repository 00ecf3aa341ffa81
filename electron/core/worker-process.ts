// The entry of each of the core's workers.
import { serveWorker } from "#core/base/processes/serve.js";

// Ctrl-C in a terminal reaches the whole process group, and the main process decides what it means.
process.on("SIGINT", () => {});

process.parentPort.once("message", ({ data: module, ports }) => {
  const port = ports[0]!;
  // The other end closes when the core's process ends, however it ends.
  port.once("close", () => process.exit());
  void serveWorker(module as string, {
    post: (message) => port.postMessage(message),
    listen: (receive) => port.on("message", ({ data }) => receive(data)).start(),
  });
});
