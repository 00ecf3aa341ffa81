import { availableParallelism, freemem, totalmem } from "node:os";

const MOST_WORKERS = 8;
const MEMORY_PER_WORKER = { installed: 2 * 1024 ** 3, free: 400 * 1024 ** 2 };

/** How many busy workers this machine can carry: one a core, leaving most of its memory to the chat model. */
export function workerCount(): number {
  // macOS counts its file cache as used, so that hardly any memory is ever free.
  const free = process.platform === "darwin" ? Infinity : freemem();
  const fitting = Math.min(totalmem() / MEMORY_PER_WORKER.installed, free / MEMORY_PER_WORKER.free);
  return Math.max(1, Math.min(availableParallelism(), MOST_WORKERS, Math.round(fitting)));
}
