import { serveWorker } from "./serve.js";

// Ctrl-C reaches the whole process group, and the core decides what it means.
process.on("SIGINT", () => {});
process.on("disconnect", () => process.exit());

serveWorker(process.argv[2]!, {
  post: (message) => process.send?.(message),
  listen: (receive) => process.on("message", receive),
});
