import { mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { eventually, filesWith, statusesOf } from "../support/ingest.js";
import { workspace, writeFiles } from "../support/library.js";
import { HASHED, hashingOllama } from "../support/local-server.js";

/** A watched library whose periodic checks run only when the test lets time pass, so that only events can act. */
async function watched(files, { add = [""], settings } = {}) {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  const space = workspace(files, settings);
  const lectern = space.open({ watch: true });
  const events = [];
  lectern.subscribe(({ name }) => events.push(name));
  if (add.length) await lectern.call("add", { paths: add.map((name) => join(space.docs, name)) });
  const sees = (word, names) =>
    expect.poll(() => filesWith(lectern, word), { timeout: 60_000 }).toEqual(names);
  return { ...space, lectern, events, sees };
}

test("edits, additions, renames, deletions and new rules show by themselves", async () => {
  const { docs, sees, events } = await watched({ "a.txt": "First word." });
  writeFiles(docs, { "a.txt": "Second word.", "new/deep/b.txt": "Another word." });
  await sees("Second", ["a.txt"]);
  await sees("word", ["a.txt", "b.txt"]);
  renameSync(join(docs, "a.txt"), join(docs, "new/c.txt"));
  await sees("word", ["b.txt", "c.txt"]);
  writeFiles(docs, { "new/.lecternignore": "c.txt" });
  await sees("word", ["b.txt"]);
  rmSync(join(docs, "new"), { recursive: true });
  await sees("word", []);
  await eventually(() => expect(events).toContain("libraryChanged"));
  expect(events).not.toContain("backgroundFailure");
});

test("folders nested in one that was moved in, or renamed, are followed", async () => {
  const { root, docs, sees } = await watched({});
  writeFiles(root, { "outside/deep/er/a.txt": "First word." });
  renameSync(join(root, "outside"), join(docs, "in"));
  await sees("First", ["a.txt"]);
  writeFiles(docs, { "in/deep/er/b.txt": "Second word." });
  await sees("Second", ["b.txt"]);
  renameSync(join(docs, "in"), join(docs, "renamed"));
  rmSync(join(docs, "renamed/deep/er/a.txt"));
  await sees("word", ["b.txt"]);
  writeFiles(docs, { "renamed/deep/er/c.txt": "Third word." });
  await sees("word", ["b.txt", "c.txt"]);
});

test("a file added by itself is followed through saves that replace it, and its neighbours are not", async () => {
  const { docs, sees } = await watched({ "a.txt": "First word." }, { add: ["a.txt"] });
  for (const text of ["Second", "Third"]) {
    writeFiles(docs, { "a.tmp": `${text} word.`, "neighbour.txt": `${text} word.` });
    renameSync(join(docs, "a.tmp"), join(docs, "a.txt"));
    await sees(text, ["a.txt"]);
  }
});

test("a drive that goes and comes back is unavailable, and then followed again", async () => {
  const { root, docs, lectern, sees } = await watched({ "a.txt": "First word." });
  renameSync(docs, join(root, "away"));
  mkdirSync(docs);
  await eventually(async () =>
    expect(statusesOf(await lectern.call("list", {}), docs)["a.txt"]).toBe("unavailable"),
  );
  writeFiles(root, { "away/b.txt": "Second word." });
  renameSync(join(root, "away"), docs);
  await eventually(async () => {
    vi.advanceTimersByTime(15_000);
    expect(await filesWith(lectern, "word")).toEqual(["a.txt", "b.txt"]);
  });
  writeFiles(docs, { "c.txt": "Third word." });
  await sees("Third", ["c.txt"]);
});

test("changes made while it was closed are caught at the next start", async () => {
  const { docs, lectern, open } = await watched({ "a.txt": "First word." });
  await lectern.close();
  renameSync(join(docs, "a.txt"), join(docs, "b.txt"));
  const reopened = open({ watch: true });
  await eventually(async () => expect(await filesWith(reopened, "word")).toEqual(["b.txt"]));
});

test("the app follows a folder, and an embedder, that the command line chose", async () => {
  const ollama = await hashingOllama();
  const { docs, cli, sees, events } = await watched({ "a.txt": "First word." }, { add: [] });
  expect((await cli(["add", docs])).code).toBe(0);
  events.length = 0;
  vi.advanceTimersByTime(1000);
  await eventually(() => expect(events).toContain("libraryChanged"));
  writeFiles(docs, { "b.txt": "Second word." });
  await sees("word", ["a.txt", "b.txt"]);

  await cli(["config", "embedder", HASHED.embedder]);
  vi.advanceTimersByTime(1000);
  await eventually(() =>
    expect(ollama.embedded).toEqual(expect.arrayContaining(["First word.", "Second word."])),
  );
});
