import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { reportAlive } from "../../dist/base/processes/serve.js";

export const pid = () => process.pid;

export const crash = () => process.kill(process.pid, "SIGKILL");

export function hang() {
  for (;;);
}

export function fail() {
  throw new Error("bad input");
}

export async function workUntil(path) {
  for (; !existsSync(path); await sleep(10)) reportAlive();
  return process.pid;
}
