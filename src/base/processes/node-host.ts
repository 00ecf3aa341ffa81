import { fork } from "node:child_process";
import { packagePath } from "../package.js";
import type { Host } from "./host.js";

/** The host for a core that runs in plain Node. */
export const nodeHost: Host = {
  spawn(module) {
    const child = fork(packagePath("dist/base/processes/node-child.js"), [module], {
      serialization: "advanced",
      // Libraries print warnings, and standard output may carry JSON.
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      execArgv: [],
    });
    return {
      // A failed send shows as an exit.
      post: (message) => child.send(message as object, () => {}),
      listen: (receive) => child.on("message", receive),
      exited: new Promise((resolve) => child.once("exit", () => resolve()).once("error", () => resolve())),
      kill: () => child.kill("SIGKILL"),
    };
  },

  async fetch(url, init) {
    const { EnvHttpProxyAgent, fetch } = await import("undici");
    // The desktop app is checked with the browser's declaration of `Response`, which differs in its generics.
    const response: unknown = await fetch(url, { ...init, dispatcher: new EnvHttpProxyAgent() });
    return response as Response;
  },
};
