import { basename } from "node:path";
import { AdminClient, ChromaClient } from "chromadb";
import { expect, onTestFinished, test, vi } from "vitest";
import { ollamaUrl } from "../../src/inference/ollama/client.js";
import { Chroma } from "../../src/store/chroma/client.js";
import { chromaOnPath } from "../../src/store/chroma/program.js";
import { ChromaReplica } from "../../src/store/chroma/replica.js";
import { Store } from "../../src/store/store.js";
import { unit } from "../../src/store/vector-math.js";
import { VectorScan } from "../../src/store/vector-scan.js";
import { gateway, TOKEN, trustedCertificate } from "../support/gateway.js";
import { eventually, tracesOf, withStore } from "../support/ingest.js";
import { libraryOf, tempFolder, workspace } from "../support/library.js";
import { freePort, HASHED, hashedVector, hashingOllama, setEnv } from "../support/local-server.js";
import { start, untilServing } from "../support/processes.js";

const PLACE = { tenant: "office", database: "papers" };

const rows = (count, topic = "Reading") =>
  Array.from(
    { length: count },
    (_, i) => `# Row ${i}\n\n${`${topic} ${i} was taken at the weir by the mill. `.repeat(4)}\n\n`,
  ).join("");

/** A real server behind a gateway. `direct` goes round the gateway, to see what the server holds. */
async function distantChroma(certificate = trustedCertificate()) {
  const address = { host: "127.0.0.1", port: await freePort() };
  const url = `http://${address.host}:${address.port}`;
  const args = ["run", "--path", tempFolder(), "--host", address.host, "--port", String(address.port)];
  start(chromaOnPath(), args, { stdio: "ignore" });
  await untilServing(`${url}/api/v2/heartbeat`);
  const admin = new AdminClient({ ...address, ssl: false });
  await admin.createTenant({ name: PLACE.tenant });
  await admin.createDatabase({ tenant: PLACE.tenant, name: PLACE.database });
  const front = await gateway(url, certificate);
  setEnv({ CHROMA_API_KEY: TOKEN });
  const settings = {
    vectorIndex: "chroma",
    chromaUrl: front.url,
    chromaTenant: PLACE.tenant,
    chromaDatabase: PLACE.database,
  };
  return { front, settings, direct: new ChromaClient({ ...address, ...PLACE }) };
}

const shardsOf = (data) => withStore(data, ({ db }) => db.fact("chromaFeed").shards);

async function expectLevel(direct, data) {
  const held = [];
  for (const { collection: name } of shardsOf(data))
    held.push(...(await (await direct.getCollection({ name })).get({ include: [] })).ids.map(Number));
  const stored = withStore(data, ({ db }) => db.column("SELECT id FROM vectors ORDER BY id"));
  expect(held.sort((a, b) => a - b)).toEqual(stored);
}

/** Fails every request from the `nth` whose path ends so. The first of them has taken effect, but its answer is lost. */
function failFrom(front, ending, nth, status) {
  let seen = 0;
  front.failure = ({ path }) => {
    if (seen >= nth) return status;
    return path.endsWith(ending) && ++seen === nth ? "cut" : undefined;
  };
}
const mend = (front) => (front.failure = () => undefined);

test("a distant Chroma that fails while indexing and while searching catches up by itself, without a rebuild", async () => {
  const { front, settings, direct } = await distantChroma();
  await hashingOllama();
  failFrom(front, "/upsert", 2, 502);
  const { lectern, data, report } = await libraryOf({ "rows.md": rows(700) }, { ...HASHED, ...settings });
  expect(report).toMatchObject({ embedded: 700, notices: [] });
  expect((await lectern.call("status", {})).vectorIndexReason).toMatch(/unavailable.*502/);
  const [{ collection }] = shardsOf(data);
  mend(front);
  await eventually(() => expectLevel(direct, data));

  const search = () => lectern.call("search", { query: "weir 77", topK: 5 });
  const servesAgain = () =>
    eventually(async () => expect((await lectern.call("status", {})).vectorIndex).toBe("chroma"));
  await servesAgain();
  const before = await search();
  expect(before.vectorIndex).toBe("chroma");
  // Some gateways answer 404 for a server that is away.
  failFrom(front, "/query", 1, 404);
  expect(await search()).toMatchObject({ vectorIndex: "scan", passages: before.passages });
  await eventually(async () => expect((await lectern.call("status", {})).vectorIndexReason).toMatch(/404/));
  mend(front);
  await servesAgain();
  expect(await search()).toMatchObject({ vectorIndex: "chroma", passages: before.passages });
  expect(shardsOf(data)).toMatchObject([{ collection }]);
  expect(front.requests.filter(({ body }) => body.includes("weir"))).toEqual([]);
  expect(tracesOf(data, TOKEN)).toEqual([]);
});

test("two libraries on one server stay apart, and each fault of the set-up is named", async () => {
  const certificate = trustedCertificate();
  const { settings, direct } = await distantChroma(certificate);
  await hashingOllama();
  const [one, two] = [
    await libraryOf({ "one.md": rows(30, "Reading") }, { ...HASHED, ...settings }),
    await libraryOf({ "two.md": rows(50, "Sample") }, { ...HASHED, ...settings }),
  ];
  for (const { data } of [one, two]) await expectLevel(direct, data);
  await one.lectern.call("remove", { paths: [one.docs] });
  await expectLevel(direct, two.data);
  expect(await direct.countCollections()).toBe(1);

  const reasonWith = async (env) =>
    JSON.parse((await two.cli(["status", "--json"], { env })).stdout).vectorIndexReason;
  const trusting = { NODE_EXTRA_CA_CERTS: certificate.file };
  expect(await reasonWith(trusting)).toBeUndefined();
  expect(await reasonWith({})).toMatch(/self.signed certificate/);
  expect(await reasonWith({ ...trusting, CHROMA_API_KEY: "wrong" })).toMatch(/token is missing or wrong/);
  await two.lectern.call("configure", { chromaDatabase: "absent" });
  expect((await two.lectern.call("prepareSearch", {})).vectorIndexReason).toMatch(/absent.*does not exist/);
});

test("shards together answer as the scan does; a lost one is fed again, and an emptied one is dropped", async () => {
  const { front, direct } = await distantChroma();
  await hashingOllama();
  const { lectern, docs, data } = await libraryOf({ "a.md": rows(45, "Reading") }, HASHED);
  await lectern.call("add", { paths: [workspace({ "b.md": rows(55, "Sample") }).docs] });
  const store = new Store(data);
  onTestFinished(() => store.db.close());
  const chroma = await Chroma.connect({ url: front.url, token: TOKEN, ...PLACE });
  const replica = new ChromaReplica(store, chroma, "distant", 40);
  const expectAgreement = async () => {
    replica.doubt();
    await replica.catchUp(new AbortController().signal);
    await expectLevel(direct, data);
    const asked = [store.vectors.servingSpace(), unit(Float32Array.from(hashedVector("query"))), 10];
    const ids = async (index) => (await index.nearest(...asked)).map(({ id }) => id);
    expect(await ids(replica)).toEqual(await ids(new VectorScan(store.vectors)));
    return shardsOf(data);
  };
  const [first, second, third] = await expectAgreement();
  expect([first, second, third].map(({ added }) => added)).toEqual([40, 40, 20]);

  await direct.deleteCollection({ name: second.collection });
  const mended = await expectAgreement();
  expect(mended[0]).toEqual(first);
  await lectern.call("remove", { paths: [docs] });
  expect(await expectAgreement()).toEqual(mended.slice(1));
  expect(await direct.countCollections()).toBe(2);
});

test.each([
  ["ollama", "/api/embed"],
  ["openai", "/v1/embeddings"],
])(
  "a distant %s embedder that fails while indexing and while searching loses nothing",
  async (kind, path) => {
    const front = await gateway(ollamaUrl(), trustedCertificate());
    setEnv({ OLLAMA_HOST: front.url, LECTERN_OLLAMA_TOKEN: TOKEN, LECTERN_API_KEY: TOKEN });
    const notes = Array.from({ length: 40 }, (_, i) => [`note${i}.txt`, `Note ${i}.`]);
    const { docs, data, open } = workspace(
      { "pets.txt": "My kitten purrs and chases a ball of wool.", ...Object.fromEntries(notes) },
      { ...HASHED, embedder: `${kind}:all-minilm`, openaiUrl: `${front.url}/v1`, chatModel: "none" },
    );
    // The test brings the watcher's next look forward.
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "Date"] });
    onTestFinished(() => vi.useRealTimers());
    const lectern = open({ watch: true });
    failFrom(front, path, 4, 503);
    const { embedded, notices } = await lectern.call("add", { paths: [docs] });
    expect(notices).toEqual([expect.stringMatching(/cannot embed.*keyword alone/)]);
    expect(embedded).toBeGreaterThan(0);

    mend(front);
    await eventually(async () => {
      vi.advanceTimersByTime(15_000);
      expect(withStore(data, ({ db }) => db.number("SELECT count(vector) FROM vectors"))).toBe(41);
    });
    const best = async (query) => {
      const { passages, notices } = await lectern.call("search", { query, topK: 1 });
      return [basename(passages[0].path), ...notices];
    };
    failFrom(front, path, 1, 503);
    expect(await best("kitten")).toEqual(["pets.txt", expect.stringMatching(/without vectors/)]);
    mend(front);
    expect(await best("cat playing")).toEqual(["pets.txt"]);
    expect(tracesOf(data, TOKEN)).toEqual([]);
  },
);

test("more requests are kept in flight to an embedder that is far away", async () => {
  await hashingOllama();
  const front = await gateway(ollamaUrl(), trustedCertificate(), 150);
  setEnv({ OLLAMA_HOST: front.url, LECTERN_OLLAMA_TOKEN: TOKEN });
  const { report } = await libraryOf({ "rows.md": rows(400) }, HASHED);
  expect(report).toMatchObject({ embedded: 400, notices: [] });
  expect(front.mostInFlight).toBeGreaterThan(2);
});
