import { basename, dirname } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { ollamaUrl } from "../../src/inference/ollama/client.js";
import { ollamaEmbedder } from "../../src/inference/ollama/embedder.js";
import { SettingsFile } from "../../src/settings/settings-file.js";
import { prose, withStore } from "../support/ingest.js";
import { libraryOf, tempFolder, workspace } from "../support/library.js";
import { freePort, setEnv } from "../support/local-server.js";
import { start, untilServing } from "../support/processes.js";

const BUILT_IN = { reranker: "none", vectorIndex: "scan" };
const OLLAMA = { ...BUILT_IN, embedder: "ollama:all-minilm" };
const FILES = {
  "pets.txt": "My kitten purrs and chases a ball of wool.",
  "money.txt": "The quarterly invoice must be paid by bank transfer.",
  "weather.txt": "Heavy snowfall closed the mountain pass.",
};

/** The query shares no word with its file. */
async function bestByMeaning(lectern) {
  const { passages, notices } = await lectern.call("search", { query: "cat playing", topK: 1 });
  expect(notices).toEqual([]);
  return basename(passages[0].path);
}

const spacesOf = (data) =>
  withStore(data, ({ db }) =>
    db.all(
      "SELECT embedder, count(vector) AS vectors FROM spaces LEFT JOIN vectors ON spaceId = spaces.id GROUP BY spaces.id",
    ),
  );

test("the embedder changes from the built-in one to Ollama's while search by meaning goes on", async () => {
  const { lectern, data, report } = await libraryOf({ ...FILES, "log.txt": prose("log", 3) }, BUILT_IN);
  const { passages } = await lectern.call("status", {});
  expect(report).toMatchObject({ embedded: passages, notices: [] });

  await lectern.call("configure", { embedder: OLLAMA.embedder });
  expect((await lectern.call("status", {})).notices).toEqual([expect.stringMatching(/until a sync/)]);
  let rebuilt;
  const rebuilding = lectern.call("sync", {}).then((report) => (rebuilt = report));
  do expect(await bestByMeaning(lectern)).toBe("pets.txt");
  while (!(await Promise.race([rebuilding, new Promise((resolve) => setTimeout(resolve, 100))])));

  expect(rebuilt).toMatchObject({ embedded: passages, notices: [] });
  expect(spacesOf(data)).toEqual([{ embedder: OLLAMA.embedder, vectors: passages }]);
  expect(await bestByMeaning(lectern)).toBe("pets.txt");
});

test("a text that Ollama refuses as too long is embedded to its end", async () => {
  const embedder = ollamaEmbedder(
    OLLAMA.embedder,
    new SettingsFile(tempFolder()),
    new AbortController().signal,
  );
  const long = prose("long", 5);
  const [short, ...ends] = await embedder.embed(
    ["Short.", `${long} Kittens.`, `${long} Invoices.`],
    "passage",
  );
  expect([short.length, ends[0].length]).toEqual([384, 384]);
  expect(ends[0]).not.toEqual(ends[1]);
});

test("when Ollama dies half way, keywords work, and the next sync embeds only the rest", async () => {
  const shown = await fetch(`${ollamaUrl()}/api/show`, { method: "POST", body: '{"model":"all-minilm"}' });
  const [, blob] = /^FROM (.+)$/m.exec((await shown.json()).modelfile);
  const working = ollamaUrl();
  setEnv({ OLLAMA_HOST: `127.0.0.1:${await freePort()}` });
  const env = {
    ...process.env,
    OLLAMA_MODELS: dirname(dirname(blob)),
    OLLAMA_NOPRUNE: "1",
    OLLAMA_NO_CLOUD: "1",
  };
  // In a process group of its own, with the runner that it starts.
  const doomed = start("ollama", ["serve"], { env, stdio: "ignore", detached: true });
  const killAll = () => doomed.signalCode ?? process.kill(-doomed.pid, "SIGKILL");
  onTestFinished(killAll);
  await untilServing(ollamaUrl());

  const notes = Array.from({ length: 37 }, (_, i) => [`note${i}.txt`, `Note ${i}.`]);
  const { docs, data, open } = workspace({ ...FILES, ...Object.fromEntries(notes) }, OLLAMA);
  const lectern = open();
  // The real server is killed as the fourth batch sets out.
  let batches = 0;
  const send = fetch;
  const spy = vi.spyOn(globalThis, "fetch").mockImplementation((url, init) => {
    if (String(url).endsWith("/api/embed") && ++batches === 4) killAll();
    return send(url, init);
  });
  onTestFinished(() => spy.mockRestore());
  const { embedded, notices } = await lectern.call("add", { paths: [docs] });
  expect(notices).toEqual([expect.stringMatching(/cannot embed with all-minilm.*keyword alone/)]);
  expect((await lectern.call("search", { query: "snowfall" })).passages[0].text).toBe(FILES["weather.txt"]);

  setEnv({ OLLAMA_HOST: working });
  const { passages } = await lectern.call("status", {});
  expect(embedded).toBeGreaterThan(0);
  expect(await lectern.call("sync", {})).toMatchObject({ embedded: passages - embedded, notices: [] });
  expect(spacesOf(data)).toEqual([{ embedder: OLLAMA.embedder, vectors: passages }]);
});
