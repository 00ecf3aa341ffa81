import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { onTestFinished } from "vitest";
import { eventually } from "./ingest.js";
import { CLI } from "./library.js";

/** A process that ends with the test at the latest. `exited` gives its exit code and signal. */
export function start(command, args, options) {
  const child = spawn(command, args, options);
  const exited = once(child, "exit");
  onTestFinished(() => (child.kill("SIGKILL"), exited));
  return Object.assign(child, { exited });
}

export const startCli = (data, args) => start(process.execPath, [CLI, "--data", data, ...args]);

/** The ids of the processes that `pid` started, and that those did. */
export function descendantsOf(pid) {
  const table = execFileSync("ps", ["-A", "-o", "pid=,ppid="], { encoding: "utf8" }).trim().split("\n");
  const pairs = table.map((line) => line.trim().split(/\s+/).map(Number));
  const below = (id) =>
    pairs.filter(([, parent]) => parent === id).flatMap(([child]) => [child, ...below(child)]);
  return below(pid);
}

export const untilServing = (url) =>
  eventually(async () => {
    if (!(await fetch(url)).ok) throw new Error(`${url} is not ready`);
  });
