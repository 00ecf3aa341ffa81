import { execFile } from "node:child_process";
import { once } from "node:events";
import { renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { tryLock } from "../../src/store/lock.js";
import {
  eventually,
  filesWith,
  isRunning,
  prose,
  scriptedHost,
  snapshotOf,
  withStore,
} from "../support/ingest.js";
import { CLI, workspace, writeFiles } from "../support/library.js";
import { HASHED, hashingOllama } from "../support/local-server.js";
import { descendantsOf, startCli } from "../support/processes.js";

const documents = (count, paragraphs, edition = "") =>
  Object.fromEntries(
    Array.from({ length: count }, (_, i) => [`${i}.txt`, prose(`doc${i}${edition}`, paragraphs)]),
  );

async function builtAfresh(docs) {
  const fresh = workspace({}, HASHED);
  await fresh.open().call("add", { paths: [docs] });
  return snapshotOf(fresh.data);
}

const killAt = (write) => ({
  env: {
    NODE_OPTIONS: `--import=${pathToFileURL(packagePath("test/support/kill-at.js"))}`,
    KILL_AT_WRITE: String(write),
  },
});

test.each([1, 2, 3])(
  "killed again and again (seed %i), indexing resumes and ends as if undisturbed",
  async (seed) => {
    const ollama = await hashingOllama();
    const { docs, data, cli, open } = workspace(documents(10, 20), HASHED);
    const points = fc.sample(fc.noBias(fc.integer({ min: 1, max: 260 })), { seed, numRuns: 10 });
    const killed = [];
    const runAndKill = async (count) => {
      for (const point of points.splice(0, count))
        killed.push((await cli(["add", docs], killAt(point))).code === null);
    };
    await runAndKill(5);
    writeFiles(docs, documents(7, 20, "revised"));
    renameSync(join(docs, "8.txt"), join(docs, "renamed.txt"));
    rmSync(join(docs, "9.txt"));
    await runAndKill(5);
    expect(killed.filter(Boolean).length).toBeGreaterThanOrEqual(8);

    const [finished, embedded] = withStore(data, ({ db }) => [
      db.column("SELECT path FROM files WHERE settled").map((path) => basename(path)),
      db.column("SELECT body FROM passages JOIN vectors USING (hash)"),
    ]);
    const host = scriptedHost();
    ollama.embedded.length = 0;
    await open({ host }).call("add", { paths: [docs] });
    expect(finished).not.toEqual([]);
    expect(host.parsed.filter((name) => finished.includes(name))).toEqual([]);
    expect(ollama.embedded.filter((text) => embedded.includes(text))).toEqual([]);
    expect(snapshotOf(data)).toEqual(await builtAfresh(docs));
  },
);

test("a removal that is killed half way is finished by the next sync", async () => {
  await hashingOllama();
  const { docs, data, cli } = workspace(documents(6, 30), HASHED);
  await cli(["add", docs]);
  expect((await cli(["remove", docs], killAt(15))).code).toBeNull();
  await cli(["sync"]);
  expect(snapshotOf(data)).toEqual({ files: [], passages: [], vectors: [], words: [[], [], []] });
});

test("a full disk is named as the cause, and loses nothing", async () => {
  await hashingOllama();
  const { docs, data, cli } = workspace(documents(30, 20), HASHED);
  // A limit on the size of files fails SQLite's writes as a full disk does, and needs no privileges.
  const limited = [
    "-c",
    'ulimit -f 1000; exec "$@"',
    "bash",
    process.execPath,
    CLI,
    "--data",
    data,
    "add",
    docs,
  ];
  await expect(promisify(execFile)("bash", limited)).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^lectern: The disk is full.*free some space/),
  });
  const { files } = JSON.parse((await cli(["sync", "--json"])).stdout);
  expect(new Set(files.map(({ status }) => status))).toEqual(new Set(["unchanged", "indexed"]));
  expect(snapshotOf(data)).toEqual(await builtAfresh(docs));
});

test("Ctrl-C ends the command and its workers, and keeps what was finished", async () => {
  await hashingOllama();
  const { docs, data, open } = workspace(documents(300, 10), HASHED);
  const [lectern, adding] = [open(), startCli(data, ["add", docs])];
  await eventually(async () => expect((await lectern.call("status", {})).documents).toBeGreaterThan(0));
  const workers = descendantsOf(adding.pid);
  adding.kill("SIGINT");
  expect(await adding.exited).toEqual([130, null]);
  expect(workers).not.toEqual([]);
  expect(workers.filter(isRunning)).toEqual([]);
  const { files } = await lectern.call("list", {});
  expect(files.filter(({ status }) => !["indexed", "pending"].includes(status))).toEqual([]);
});

test("the app and several commands share one new library", async () => {
  const ollama = await hashingOllama();
  const { docs, data, cli, open } = workspace({}, HASHED);
  for (const name of ["a", "b", "c"]) writeFiles(join(docs, name), documents(10, 3, name));
  const commands = [
    ["add", docs],
    ["add", join(docs, "a")],
    ["add", join(docs, "b")],
    ["search", "river"],
  ];
  const running = Promise.all(commands.map((args) => cli([...args, "--json"])));
  const app = open({ watch: true });
  await app.call("add", { paths: [join(docs, "c")] });
  expect((await running).map(({ code }) => code)).toEqual([0, 0, 0, 0]);
  expect(await filesWith(app, "doc3b")).toEqual(["3.txt"]);
  const passages = ollama.embedded.filter((text) => text.startsWith("Entry"));
  expect(passages).toHaveLength(new Set(passages).size);
  expect(snapshotOf(data)).toEqual(await builtAfresh(docs));
});

test("add waits for the indexing lock and says so, while search does not", async () => {
  const { docs, data, cli } = workspace({ "a.txt": "Alpha." });
  const unlock = tryLock(join(data, "indexing.lock"));
  const adding = startCli(data, ["add", docs]);
  expect(String(await once(adding.stderr, "data"))).toContain("Waiting for another Lectern");
  expect(await cli(["search", "Alpha"])).toMatchObject({ code: 0, stdout: "Nothing found.\n" });
  unlock();
  expect(await adding.exited).toEqual([0, null]);
});
