import { type BirpcReturn, createBirpc } from "birpc";
import { packagePath } from "../package.js";
import type { Host } from "./host.js";
import type { chores, Supervisor } from "./serve.js";

/** The process ended, or was stopped for hanging, before it answered. */
export class WorkerDied extends Error {}
export class WorkerHung extends WorkerDied {}

export interface Worker<Module extends object> {
  remote: BirpcReturn<Module & typeof chores, Supervisor>;
  exited: Promise<void>;
  /** Ends the process. Calls in flight reject with `why`. */
  stop(why?: WorkerDied): Promise<void>;
}

/** Runs a module of the core (`ingest/read-worker`, say) in a process of its own. */
export function startWorker<Module extends object>(
  host: Host,
  module: string,
  alive: () => void = () => {},
): Worker<Module> {
  const child = host.spawn(packagePath(`dist/${module}.js`));
  const remote = createBirpc<Module & typeof chores, Supervisor>(
    { alive },
    { post: (message) => child.post(message), on: (receive) => child.listen(receive), timeout: -1 },
  );
  const exited = child.exited.then(() => remote.$close(new WorkerDied("crashed")));
  return {
    remote,
    exited,
    stop(why = new WorkerDied("was stopped")) {
      remote.$close(why);
      child.kill();
      return exited;
    },
  };
}
