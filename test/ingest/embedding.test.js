import { copyFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { filesWith, prose, withStore } from "../support/ingest.js";
import { libraryOf, writeFiles } from "../support/library.js";
import { HASHED, hashingOllama } from "../support/local-server.js";

const countVectors = (data) => withStore(data, ({ db }) => db.number("SELECT count(vector) FROM vectors"));

test("a rename or a copy embeds nothing, and an edit only what it changed", async () => {
  await hashingOllama();
  const { lectern, docs, data, report } = await libraryOf({ "a.txt": prose("a", 30) }, HASHED);
  const { passages } = await lectern.call("status", {});
  expect(report.embedded).toBe(passages);

  renameSync(join(docs, "a.txt"), join(docs, "renamed.txt"));
  copyFileSync(join(docs, "renamed.txt"), join(docs, "copy.txt"));
  expect((await lectern.call("sync", {})).embedded).toBe(0);

  const edited = prose("a", 30).replace("p15 s4 records", "p15 s4 overstates");
  writeFiles(docs, { "renamed.txt": edited, "copy.txt": edited });
  const { embedded } = await lectern.call("sync", {});
  expect(embedded).toBeGreaterThan(0);
  expect(embedded).toBeLessThan(4);
  expect(countVectors(data)).toBe((await lectern.call("status", {})).passages);
});

test("one passage that the embedder rejects does not sink its batch, and is not tried again", async () => {
  const ollama = await hashingOllama();
  ollama.refuses = (text) => text.includes("poison");
  const files = { "a.txt": "Alpha.", "b.txt": "A poison text.", "c.txt": "Gamma." };
  const { lectern, report } = await libraryOf(files, HASHED);
  expect(report).toMatchObject({ embedded: 2, notices: [] });
  ollama.refuses = () => false;
  expect((await lectern.call("sync", {})).embedded).toBe(0);
  expect(await filesWith(lectern, "poison")).toEqual(["b.txt"]);
});

test("an embedder that fails half way keeps what it made, and blames no passage", async () => {
  const ollama = await hashingOllama();
  ollama.refuses = () => ollama.embedded.length >= 16;
  const { lectern, data, report } = await libraryOf({ "a.txt": prose("a", 40) }, HASHED);
  expect(report).toMatchObject({
    embedded: 16,
    notices: [expect.stringMatching(/cannot embed.*keyword alone/)],
  });
  ollama.refuses = () => false;
  const { passages } = await lectern.call("status", {});
  expect(await lectern.call("sync", {})).toMatchObject({ embedded: passages - 16, notices: [] });
  expect(countVectors(data)).toBe(passages);
});

test("a model replaced under its own name never serves the vectors of the one before", async () => {
  const ollama = await hashingOllama();
  const { lectern, data } = await libraryOf({ "a.txt": "Alpha." }, HASHED);
  Object.assign(ollama, { digest: "second", refuses: () => true });
  await lectern.call("sync", {});
  expect(countVectors(data)).toBe(0);
  ollama.refuses = () => false;
  expect((await lectern.call("sync", {})).embedded).toBe(1);
});

test("an embedder that is not installed is named with its cure", async () => {
  await hashingOllama();
  const { report } = await libraryOf({ "a.txt": "Alpha." }, { ...HASHED, embedder: "ollama:absent" });
  expect(report.notices).toEqual([expect.stringContaining('run "ollama pull absent"')]);
});

test("a search that a rebuild overtakes is made again with the new vectors", async () => {
  const ollama = await hashingOllama();
  const { lectern } = await libraryOf({ "a.txt": "Alpha." }, HASHED);
  // The rebuild runs to its end while the question is on its way to the embedder.
  const send = fetch;
  const spy = vi.spyOn(globalThis, "fetch").mockImplementation(async (url, init) => {
    if (!String(url).endsWith("/api/embed")) return send(url, init);
    spy.mockRestore();
    ollama.digest = "second";
    await lectern.call("sync", {});
    return send(url, init);
  });
  onTestFinished(() => spy.mockRestore());
  expect(await lectern.call("search", { query: "omega" })).toMatchObject({
    passages: [{ text: "Alpha." }],
    notices: [],
  });
});
