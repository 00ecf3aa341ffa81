import type { Host } from "./host.js";
import { startWorker, type Worker, WorkerDied, WorkerHung } from "./worker.js";

/** Gives what a call to the worker gives, or ends the worker after so many seconds. */
export type Within = <T>(seconds: number, call: Promise<T>) => Promise<T>;

/** Runs `work` with a process of its own, which ends with the work, or at once on a stop. */
export async function withWorker<Module extends object, T>(
  { host, module, signal }: { host: Host; module: string; signal: AbortSignal },
  work: (remote: Worker<Module>["remote"], within: Within) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  const worker = startWorker<Module>(host, module);
  const stop = () => void worker.stop();
  const within: Within = (seconds, call) => {
    const hung = () => void worker.stop(new WorkerHung(`did not finish in ${seconds} seconds`));
    const timer = setTimeout(hung, seconds * 1000);
    return call
      .catch((error: unknown) => {
        throw error instanceof WorkerDied ? new Error(`It ${error.message}.`) : error;
      })
      .finally(() => clearTimeout(timer));
  };
  signal.addEventListener("abort", stop);
  try {
    return await work(worker.remote, within);
  } finally {
    signal.removeEventListener("abort", stop);
    await worker.stop();
    signal.throwIfAborted();
  }
}
