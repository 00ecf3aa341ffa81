import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { getPriority } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { nodeHost } from "../../src/base/processes/node-host.js";
import { Pool } from "../../src/base/processes/pool.js";
import { WorkerDied, WorkerHung } from "../../src/base/processes/worker.js";
import { eventually, isRunning } from "../support/ingest.js";
import { tempFolder } from "../support/library.js";

const MODULE = "../test/support/pool-worker";

function poolOf(options) {
  const pool = new Pool(nodeHost, { module: MODULE, size: 1, silenceMs: 60_000, idleMs: 60_000, ...options });
  onTestFinished(() => pool.close());
  const call = (name, priority = "soon", ...args) => pool.run(priority, (worker) => worker[name](...args));
  return { pool, call };
}

test("an error keeps the worker, and a crash fails only its own task", async () => {
  const { call } = poolOf();
  const first = await call("pid");
  await expect(call("fail")).rejects.toThrow("bad input");
  expect(await call("pid")).toBe(first);
  const [crashed, next] = await Promise.allSettled([call("crash"), call("pid")]);
  expect(crashed.reason).toBeInstanceOf(WorkerDied);
  expect(next.value).toBeTypeOf("number");
  expect(next.value).not.toBe(first);
});

test("a silent worker is killed, and one that reports progress is not", async () => {
  const options = { module: MODULE, size: 1, silenceMs: 60_000, idleMs: 60_000 };
  const pool = new Pool(nodeHost, options);
  onTestFinished(() => pool.close());
  const pid = await pool.run("soon", (worker) => worker.pid());
  options.silenceMs = 1000;
  const gate = join(tempFolder(), "gate");
  const working = pool.run("soon", (worker) => worker.workUntil(gate));
  await sleep(1500);
  writeFileSync(gate, "");
  expect(await working).toBe(pid);
  await expect(pool.run("soon", (worker) => worker.hang())).rejects.toBeInstanceOf(WorkerHung);
  await eventually(() => expect(isRunning(pid)).toBe(false));
});

test("waiting tasks start in order of priority, and an idle worker ends", async () => {
  const { call } = poolOf({ idleMs: 50 });
  const order = [];
  const pids = await Promise.all(
    ["soon", "later", "soon", "now"].map((priority) =>
      call("pid", priority).finally(() => order.push(priority)),
    ),
  );
  expect(order).toEqual(["soon", "now", "soon", "later"]);
  await eventually(() => expect(isRunning(pids[0])).toBe(false));
});

test("an urgent task overtakes long ones, but its equals still wait", async () => {
  const { pool, call } = poolOf({ overtaking: true });
  const never = join(tempFolder(), "never");
  const long = [call("workUntil", "later", never), call("pid", "later")];
  const settled = Promise.allSettled(long);
  await call("pid", "now");
  await pool.stop();
  expect((await settled).map(({ reason }) => reason?.message)).toEqual(["was stopped", "was stopped"]);
});

test("a closed pool refuses tasks", async () => {
  const { pool, call } = poolOf();
  await pool.close();
  await expect(call("pid")).rejects.toBeInstanceOf(WorkerDied);
});

test("a worker caught in a loop still ends when its parent is killed", async () => {
  const load = (name) => `await import("${pathToFileURL(packagePath(`dist/base/processes/${name}.js`))}")`;
  const script = `const { remote } = (${load("worker")}).startWorker((${load("node-host")}).nodeHost, "${MODULE}");
    const pid = await remote.pid();
    remote.hang();
    setTimeout(() => console.log(String(pid)), 100);`;
  const parent = spawn(process.execPath, ["--input-type=module", "-e", script]);
  const pid = Number(await once(parent.stdout, "data"));
  onTestFinished(() => isRunning(pid) && process.kill(pid, "SIGKILL"));
  expect(isRunning(pid)).toBe(true);
  parent.kill("SIGKILL");
  await eventually(() => expect(isRunning(pid)).toBe(false));
});

test("a background worker gives way to other processes, and an ordinary one does not", async () => {
  const priorityOf = async (options) => getPriority(await poolOf(options).call("pid"));
  expect(await priorityOf({})).toBe(getPriority());
  expect(await priorityOf({ background: true })).toBe(Math.max(getPriority(), 10));
});

test("preparing starts every worker, and the work then goes to those", async () => {
  const { pool, call } = poolOf({ size: 2 });
  const prepared = [];
  pool.prepare((worker) => (prepared.push(worker.pid()), worker.fail()));
  const working = await Promise.all([call("pid"), call("pid")]);
  expect(new Set(working)).toEqual(new Set(await Promise.all(prepared)));
  expect(working[0]).not.toBe(working[1]);
});
