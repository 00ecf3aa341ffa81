import { cpSync, existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ChromaClient } from "chromadb";
import { expect, onTestFinished, test } from "vitest";
import { Core } from "../../src/api/core.js";
import { nodeHost } from "../../src/base/processes/node-host.js";
import { chromaOnPath, findChroma } from "../../src/store/chroma/program.js";
import { unit } from "../../src/store/vector-math.js";
import { VectorScan } from "../../src/store/vector-scan.js";
import { eventually, isRunning, tracesOf, withStore } from "../support/ingest.js";
import { tempFolder, workspace } from "../support/library.js";
import { freePort, HASHED, hashedVector, hashingOllama, setEnv } from "../support/local-server.js";
import { descendantsOf, start, startCli, untilServing } from "../support/processes.js";

const row = (i) => `# Row ${i}\n\n${`Reading ${i} was taken at the weir by the mill. `.repeat(4)}\n\n`;

/** A library whose vectors are made but not yet sent to Chroma. Above 1,000, Chroma writes its index to disk. */
async function embedded(passages, settings) {
  await hashingOllama();
  const space = workspace(
    { "rows.md": Array.from({ length: passages }, (_, i) => row(i)).join(""), "note.txt": "A note." },
    HASHED,
  );
  const lectern = space.open();
  await lectern.call("add", { paths: [space.docs] });
  await lectern.call("configure", { vectorIndex: "chroma", ...settings });
  await lectern.close();
  return space;
}

function coreOf(data) {
  const core = new Core(data, nodeHost);
  let closing;
  const close = () => (closing ??= core.close());
  onTestFinished(close);
  return { ...core, close };
}

async function connected(data) {
  const core = coreOf(data);
  await core.vectorIndex.connect();
  expect(core.vectorIndex.status).toEqual({ vectorIndex: "chroma" });
  return core;
}

/** Which index answered, and the share of the exact ten nearest that it found, over twenty queries. */
async function compare({ store: { vectors }, vectorIndex }) {
  const [space, vias, found] = [vectors.servingSpace(), new Set(), []];
  for (let i = 0; i < 20; i++) {
    const query = unit(Float32Array.from(hashedVector(`query ${i}`)));
    const exact = vectors.passagesUsing(
      (await new VectorScan(vectors).nearest(space, query, 10)).map(({ id }) => id),
    );
    const { ids, via } = await vectorIndex.nearest(space, query, 10);
    vias.add(via);
    found.push(...exact.map((id) => ids.includes(id)));
  }
  return { via: [...vias].join(), recall: found.filter(Boolean).length / found.length };
}

async function expectChromaToAgree(core) {
  const { via, recall } = await compare(core);
  expect(via).toBe("chroma");
  expect(recall).toBeGreaterThanOrEqual(0.98);
}

const factOf = (data, name) => withStore(data, ({ db }) => db.fact(name));

test("add feeds a private server on loopback, which holds no text, agrees with the scan, and ends with its owner", async () => {
  const { data, docs, cli } = await embedded(1200);
  expect((await cli(["add", docs])).code).toBe(0);
  const first = factOf(data, "chromaServer");
  expect(first.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  await eventually(() => expect(isRunning(first.pid)).toBe(false));
  expect(tracesOf(join(data, "chroma"), "weir")).toEqual([]);

  expect(JSON.parse((await cli(["status", "--json"])).stdout).vectorIndex).toBe("chroma");
  await cli(["search", "weir"]);
  await cli(["sync"]);
  expect(factOf(data, "chromaServer"), "none of those needs a server").toEqual(first);

  const { shards } = factOf(data, "chromaFeed");
  await expectChromaToAgree(await connected(data));
  expect(factOf(data, "chromaFeed").shards).toEqual(shards);
});

test("processes that start together share one server, and one takes over when its owner quits", async () => {
  const { data, root } = await embedded(50);
  const [owner, guest] = [coreOf(data), coreOf(data)];
  await Promise.all([owner.vectorIndex.connect(), guest.vectorIndex.connect()]);
  const { pid } = factOf(data, "chromaServer");
  await expectChromaToAgree(guest);

  cpSync(data, join(root, "copy"), { recursive: true });
  await expectChromaToAgree(await connected(join(root, "copy")));
  expect(isRunning(pid), "a copy of the library leaves its original's server alone").toBe(true);

  await owner.close();
  expect((await compare(guest)).recall).toBe(1);
  await guest.vectorIndex.connect();
  await expectChromaToAgree(guest);
  expect(factOf(data, "chromaServer").pid).not.toBe(pid);
});

test("a folder that is deleted or damaged is rebuilt without embedding again", async () => {
  const { data } = await embedded(1200);
  const [folder, ollama] = [join(data, "chroma"), await hashingOllama()];
  const garble = (pattern) => () => {
    const names = readdirSync(folder, { recursive: true }).filter((name) => pattern.test(name));
    expect(names).not.toEqual([]);
    for (const name of names) writeFileSync(join(folder, name), "garbled ".repeat(600));
  };
  await (await connected(data)).close();
  for (const harm of [
    () => rmSync(folder, { recursive: true }),
    garble(/\.pickle$/),
    garble(/\.bin$/),
    garble(/\.sqlite3$/),
  ]) {
    harm();
    const core = await connected(data);
    await expectChromaToAgree(core);
    await core.close();
  }
  expect(ollama.embedded).toEqual([]);
});

test("feeding survives closing and a killed server half way, and deletions reach Chroma", async () => {
  const { data, docs } = await embedded(4200);
  const fedPast = (id) => eventually(() => expect(factOf(data, "chromaFeed").through).toBeGreaterThan(id));
  const first = coreOf(data);
  void first.vectorIndex.connect();
  await eventually(() => expect(factOf(data, "chromaFeed")).toBeDefined());
  await first.close();
  const { through } = factOf(data, "chromaFeed");
  expect(through, "closing does not wait for the whole rebuild").toBeLessThan(4000);

  const core = coreOf(data);
  const connecting = core.vectorIndex.connect();
  await fedPast(through);
  process.kill(factOf(data, "chromaServer").pid, "SIGKILL");
  expect((await compare(core)).recall).toBeGreaterThanOrEqual(0.98);
  await Promise.all([connecting, core.vectorIndex.connect()]);
  await expectChromaToAgree(core);

  await core.indexer.remove([join(docs, "rows.md")]);
  await expectChromaToAgree(core);
  await core.close();
  await (await connected(data)).close();
  expect(
    readdirSync(join(data, "chroma"), { recursive: true }).filter((name) => name.endsWith(".pickle")),
  ).toEqual([]);
});

test("kill -9 leaves no process behind, and a server orphaned with its worker is ended by the next owner", async () => {
  const { data } = await embedded(50);
  for (const withWorkers of [false, true]) {
    withStore(data, ({ db }) => db.setFact("chromaServer", null));
    const searching = startCli(data, ["search", "--batch"]);
    await eventually(() => expect(factOf(data, "chromaServer").ready).toBe(true));
    const [{ pid }, family] = [factOf(data, "chromaServer"), descendantsOf(searching.pid)];
    onTestFinished(() => family.filter(isRunning).forEach((id) => process.kill(id, "SIGKILL")));
    expect(family).toContain(pid);
    if (withWorkers) {
      searching.kill("SIGSTOP");
      for (const worker of family) if (worker !== pid) process.kill(worker, "SIGKILL");
    }
    searching.kill("SIGKILL");
    await searching.exited;
    if (withWorkers) await connected(data);
    await eventually(() => expect(family.filter(isRunning)).toEqual([]));
  }
});

test("a URL selects an existing server, which gets ids and vectors alone; while it is down the scan serves", async () => {
  const port = await freePort();
  const server = start(
    chromaOnPath(),
    ["run", "--path", tempFolder(), "--host", "127.0.0.1", "--port", String(port)],
    { stdio: "ignore" },
  );
  const { data } = await embedded(50, { chromaUrl: `http://127.0.0.1:${port}` });
  await untilServing(`http://127.0.0.1:${port}/api/v2/heartbeat`);
  const core = await connected(data);
  await expectChromaToAgree(core);
  expect(existsSync(join(data, "chroma"))).toBe(false);

  const collection = await new ChromaClient({ host: "127.0.0.1", port }).getCollection({
    name: factOf(data, "chromaFeed").shards[0].collection,
  });
  const { ids, documents, metadatas } = await collection.get();
  expect(ids).toHaveLength(core.store.contents.countPassages());
  expect([...documents, ...metadatas].filter(Boolean)).toEqual([]);

  server.kill("SIGKILL");
  await server.exited;
  expect(await compare(core)).toEqual({ via: "scan", recall: 1 });
  await core.vectorIndex.connect();
  expect(core.vectorIndex.status).toEqual({
    vectorIndex: "scan",
    vectorIndexReason: expect.stringContaining("unavailable"),
  });
});

test("with no chroma on PATH, the bundled server runs or status says how to get one", async () => {
  const { bundled } = findChroma();
  const { docs, cli } = await embedded(5);
  setEnv({ PATH: tempFolder() });
  expect((await cli(["add", docs])).code).toBe(0);
  expect(JSON.parse((await cli(["status", "--json"])).stdout)).toMatchObject(
    bundled
      ? { vectorIndex: "chroma" }
      : { vectorIndex: "scan", vectorIndexReason: expect.stringContaining("pip install chromadb") },
  );
});
