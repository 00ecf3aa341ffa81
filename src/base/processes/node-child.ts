import { Worker } from "node:worker_threads";
import { serveWorker } from "./serve.js";

// Ctrl-C reaches the whole process group, and the core decides what it means.
process.on("SIGINT", () => {});
process.on("disconnect", () => process.exit());

// A parser caught in a loop never hears of the disconnection, so a thread of its own watches the parent too.
const WATCHDOG = `setInterval(() => {
  if (process.ppid !== ${process.ppid}) setTimeout(() => process.kill(process.pid, "SIGKILL"), 500);
}, 500)`;

const loading = serveWorker(process.argv[2]!, {
  post: (message) => process.send?.(message),
  listen: (receive) => process.on("message", receive),
});
void loading.then((module) => module?.alwaysReturns || new Worker(WATCHDOG, { eval: true }).unref());
