import { existsSync, readFileSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { nodeHost } from "../../src/base/processes/node-host.js";
import { MAX_FILE_BYTES } from "../../src/documents/limits.js";
import {
  eventually,
  filesWith,
  isRunning,
  LOCKED_PDF,
  LOCKED_PDF_PASSWORD,
  prose,
  scriptedHost,
  statusesOf,
  tracesOf,
} from "../support/ingest.js";
import { workspace, writeFiles } from "../support/library.js";

function scripted(files) {
  const space = workspace(files);
  const host = scriptedHost();
  const lectern = space.open({ host });
  const add = async (options) =>
    statusesOf(await lectern.call("add", { paths: [space.docs], ...options }), space.docs);
  const reasonOf = async (name) =>
    (await lectern.call("list", { in: join(space.docs, name) })).files[0].reason;
  return { ...space, host, lectern, add, reasonOf, signal: join(space.root, "signal") };
}

test("adding again reads only what changed, even where size and time were kept", async () => {
  const { docs, host, lectern, add } = scripted({
    "same.txt": "Same.",
    "touched.txt": "Touched.",
    "edited.txt": "Older.",
    "empty.txt": "",
  });
  utimesSync(join(docs, "edited.txt"), 5, 5);
  await add();
  host.parsed.length = 0;
  writeFiles(docs, { "edited.txt": "Newer." });
  for (const name of ["edited.txt", "touched.txt"]) utimesSync(join(docs, name), 5, 5);
  expect(await add()).toEqual({
    "same.txt": "unchanged",
    "touched.txt": "unchanged",
    "edited.txt": "indexed",
    "empty.txt": "unchanged",
  });
  expect(host.parsed).toEqual(["edited.txt"]);
  expect([await filesWith(lectern, "Older"), await filesWith(lectern, "Newer")]).toEqual([
    [],
    ["edited.txt"],
  ]);
});

test("overlapping jobs parse a file once", async () => {
  const { host, add } = scripted({ "a.txt": "Alpha.", "b.txt": "Beta." });
  await Promise.all([add(), add()]);
  expect(host.parsed.sort()).toEqual(["a.txt", "b.txt"]);
});

test("a crash fails one file, which is read again only when asked; a failed update keeps the old text", async () => {
  const { docs, host, lectern, add, reasonOf } = scripted({ "bad.txt": "CRASH", "good.txt": "Good text." });
  expect(await add()).toEqual({ "bad.txt": "failed", "good.txt": "indexed" });
  expect(await reasonOf("bad.txt")).toMatch(/parser crashed/);
  host.parsed.length = 0;
  await add();
  expect(host.parsed).toEqual([]);

  writeFiles(docs, { "good.txt": "%PDF-1.7 but nothing more" });
  expect((await add())["good.txt"]).toBe("failed");
  expect(statusesOf(await lectern.call("list", {}), docs)["good.txt"]).toBe("stale");
  expect(await reasonOf("good.txt")).toMatch(/Search keeps what was read before/);
  expect(await filesWith(lectern, "Good")).toEqual(["good.txt"]);

  host.parsed.length = 0;
  await lectern.call("sync", { paths: [join(docs, "good.txt")], retry: true });
  expect(host.parsed).toEqual(["good.txt"]);
});

test("a parser that hangs is killed, once, while the rest go on", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const { docs, host, lectern, add, reasonOf, signal } = scripted({ "good.txt": "Good text." });
  await add();
  writeFiles(docs, { "bad.txt": `HANG\n${signal}` });
  const adding = add();
  await eventually(() => expect(readFileSync(signal, "utf8")).not.toBe(""));
  expect(await filesWith(lectern, "Good")).toEqual(["good.txt"]);
  vi.advanceTimersByTime(120_000);
  expect(await adding).toEqual({ "bad.txt": "failed", "good.txt": "unchanged" });
  expect(await reasonOf("bad.txt")).toMatch(/did not answer for 120 seconds/);
  await add();
  expect(host.parsed).toEqual(["good.txt", "bad.txt"]);
  await eventually(() => expect(isRunning(Number(readFileSync(signal, "utf8")))).toBe(false));
});

test("when no worker can start, the job fails and no file is blamed", async () => {
  const { docs, root, open } = workspace({ "a.txt": "Alpha." });
  const lectern = open({ host: { ...nodeHost, spawn: () => nodeHost.spawn(join(root, "missing.js")) } });
  await expect(lectern.call("add", { paths: [docs] })).rejects.toThrow(
    "process that reads files cannot start",
  );
  expect(statusesOf(await lectern.call("list", {}), docs)).toEqual({ "a.txt": "pending" });
});

test("a file over the size limit is refused unread", async () => {
  const { docs, host, add, reasonOf } = scripted({ "huge.txt": "It starts with text. ".repeat(500) });
  truncateSync(join(docs, "huge.txt"), MAX_FILE_BYTES + 1);
  expect(await add()).toEqual({ "huge.txt": "failed" });
  expect(await reasonOf("huge.txt")).toMatch(/larger than \d+ MB/);
  expect(host.parsed).toEqual([]);
});

test("a locked PDF waits for its password, which is not stored, and is cut afresh without it", async () => {
  const { data, lectern, add, reasonOf } = scripted({
    "locked.pdf": LOCKED_PDF,
    "long.txt": prose("long", 3),
  });
  expect((await add())["locked.pdf"]).toBe("needs-password");
  expect((await add({ password: "wrong" }))["locked.pdf"]).toBe("needs-password");
  expect(await reasonOf("locked.pdf")).toMatch(/password does not open/);
  expect((await add({ password: LOCKED_PDF_PASSWORD }))["locked.pdf"]).toBe("indexed");
  expect(tracesOf(data, LOCKED_PDF_PASSWORD)).toEqual([]);

  const before = await lectern.call("status", {});
  await lectern.call("configure", { chunkTokens: 40 });
  expect(await add()).toEqual({ "locked.pdf": "unchanged", "long.txt": "unchanged" });
  expect((await lectern.call("status", {})).passages).toBeGreaterThan(before.passages);
  expect(await filesWith(lectern, "geranium")).toEqual(["locked.pdf"]);
});

test("OCR comes last, holds up no other job, keeps the old version meanwhile, and can be paused", async () => {
  const { docs, lectern, add, signal } = scripted({ "scan0.txt": "Former word." });
  await add();
  for (let i = 0; i < 9; i++) writeFiles(docs, { [`scan${i}.txt`]: `SCAN\n${signal}\n\nRecognised ${i}.` });
  writeFiles(docs, { "text.txt": "Typed word." });
  const adding = add().catch((error) => error);
  await eventually(async () =>
    expect((await lectern.call("status", {})).tasks).toMatchObject([{ kind: "ocr" }]),
  );
  expect(await filesWith(lectern, "word")).toEqual(["scan0.txt", "text.txt"]);

  writeFiles(docs, { "late.txt": "Late word." });
  await lectern.call("sync", { paths: [join(docs, "late.txt")] });
  expect(await filesWith(lectern, "Late")).toEqual(["late.txt"]);
  expect(existsSync(signal)).toBe(false);

  await lectern.call("setPaused", { paused: true });
  expect(await adding).toMatchObject({ code: "cancelled" });
  writeFileSync(signal, "");
  await lectern.call("setPaused", { paused: false });
  await eventually(async () => expect(await filesWith(lectern, "Recognised")).toHaveLength(9));
  expect(await filesWith(lectern, "Former")).toEqual([]);
});
