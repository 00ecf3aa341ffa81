import { constants, setPriority } from "node:os";
import { pathToFileURL } from "node:url";
import { createBirpc } from "birpc";
import type { Channel } from "./host.js";

/** What a worker can ask of the core. */
export interface Supervisor {
  alive(): void;
}

/** What every worker can be asked, besides its module's functions. */
export const chores = {
  /** For good: a process cannot raise its priority again. */
  yieldToOthers: (): void => setPriority(constants.priority.PRIORITY_BELOW_NORMAL),
};

let supervisor: Supervisor | undefined;

/** Tells the core that a long call is still making progress, which restarts its time limit. */
export const reportAlive = (): void => supervisor?.alive();

/** Runs in a child process: answers calls to the functions that `module` exports. Gives its exports, if it loads. */
export function serveWorker(module: string, channel: Channel): Promise<Record<string, unknown> | undefined> {
  const loading = import(pathToFileURL(module).href) as Promise<
    Record<string, (...args: unknown[]) => unknown>
  >;
  supervisor = createBirpc<Supervisor>(
    {},
    {
      post: (message) => channel.post(message),
      on: (receive) => channel.listen(receive),
      resolver:
        (name) =>
        async (...args: unknown[]) =>
          (name === "yieldToOthers" ? chores[name] : (await loading)[name]!)(...args),
      eventNames: ["alive"],
    },
  );
  // Each call reports a module that failed to load.
  return loading.catch(() => undefined);
}
