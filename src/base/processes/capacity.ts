import { availableParallelism, totalmem } from "node:os";

const MOST_WORKERS = 8;
const MEMORY_PER_WORKER = 2 * 1024 ** 3;

/** How many busy workers this machine can carry: one a core, leaving most of its memory to the chat model. */
export const workerCount = (): number =>
  Math.max(1, Math.min(availableParallelism(), MOST_WORKERS, Math.round(totalmem() / MEMORY_PER_WORKER)));
