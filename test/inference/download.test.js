import { createHash } from "node:crypto";
import { readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { nodeHost } from "../../src/base/processes/node-host.js";
import { builtInModel } from "../../src/inference/catalogue.js";
import { Installer, modelVersion } from "../../src/inference/installer.js";
import { settingsSchema } from "../../src/settings/settings.js";
import { filesWith } from "../support/ingest.js";
import { libraryOf, tempFolder, workspace, writeFiles } from "../support/library.js";
import { freePort, localServer, setEnv } from "../support/local-server.js";

const FILES = { "tokenizer.json": "{}", "onnx/small.onnx": "weights ".repeat(50_000) };
const pinned = (text) => ({ bytes: text.length, sha256: createHash("sha256").update(text).digest("hex") });
const MODEL = {
  name: "small",
  repository: "maker/small",
  context: 8,
  files: Object.fromEntries(Object.entries(FILES).map(([name, text]) => [name, pinned(text)])),
};

function emptyCache() {
  const cache = tempFolder();
  const proxies = ["http_proxy", "https_proxy", "no_proxy"].flatMap((name) => [name, name.toUpperCase()]);
  setEnv({ LECTERN_MODELS: cache, ...Object.fromEntries(proxies.map((name) => [name, undefined])) });
  return cache;
}

/** A hub at HF_ENDPOINT that, like the real one, redirects to where the bytes are. */
async function setUp({ send = (response, text) => response.end(text), modelSource = "" } = {}) {
  const [cache, requests, progress] = [emptyCache(), [], []];
  const hub = await localServer(({ url }, response) => {
    const [, name] = url.split("/maker/small/resolve/main/");
    if (!name) return send(response, FILES[url.slice("/bytes/".length)]);
    requests.push(name);
    response.writeHead(302, { location: `/bytes/${name}` }).end();
  });
  setEnv({ HF_ENDPOINT: `${hub.url}/` });
  const installer = new Installer({
    host: nodeHost,
    settings: { current: { modelSource } },
    activity: { track: (_, work) => work((...step) => progress.push(step)) },
    signal: new AbortController().signal,
  });
  return { cache, hub, requests, progress, installer };
}

test("a model comes from HF_ENDPOINT once, with progress", async () => {
  const { installer, requests, progress } = await setUp();
  expect(installer.find(MODEL)).toBeUndefined();
  await Promise.all([installer.install(MODEL), installer.install(MODEL)]);
  await installer.install(MODEL);
  expect(requests).toEqual(Object.keys(FILES));
  expect(readFileSync(join(installer.find(MODEL).folder, "model.onnx"), "utf8")).toBe(
    FILES["onnx/small.onnx"],
  );
  expect(progress.length).toBeGreaterThan(2);
  expect(progress.at(-1)).toEqual([400_002, 400_002]);
});

test.each([
  ["altered", (response, text) => response.end(text.replace("w", "W")), /wrong checksum/],
  ["too long", (response, text) => response.end(text + text), /wrong checksum/],
  [
    "cut off",
    (response, text) => response.write(text.slice(0, 1), () => response.destroy()),
    /terminated|closed/,
  ],
  ["refused", (response) => response.writeHead(403).end(), /answered 403/],
])("a download that is %s leaves nothing behind", async (_, send, cause) => {
  const { installer, cache } = await setUp({ send });
  const { message } = await installer.install(MODEL).catch((error) => error);
  expect(message).toMatch(cause);
  expect(message).toContain("set modelSource to a mirror or a folder");
  expect(readdirSync(cache)).toEqual([]);
});

test("a download goes through the proxy, unless NO_PROXY names the host", async () => {
  const { installer, hub } = await setUp();
  const tunnels = [];
  const proxy = await localServer();
  proxy.server.on("connect", ({ url }, client) => {
    tunnels.push(url);
    const target = connect(hub.server.address().port, "127.0.0.1", () =>
      client.write("HTTP/1.1 200 OK\r\n\r\n"),
    );
    for (const socket of [client, target]) socket.on("error", () => {});
    client.pipe(target).pipe(client);
  });
  setEnv({ HTTP_PROXY: proxy.url, NO_PROXY: "127.0.0.1" });
  await installer.install(MODEL);
  expect(tunnels).toEqual([]);
  setEnv({ NO_PROXY: undefined });
  await installer.install({ ...MODEL, name: "other" });
  expect(new Set(tunnels)).toEqual(new Set([new URL(hub.url).host]));
});

test("a folder can be the source, and what kills and cache cleaners left is cleared", async () => {
  const modelSource = tempFolder();
  writeFiles(join(modelSource, MODEL.repository), FILES);
  const { installer, requests, cache } = await setUp({ modelSource });
  await installer.install(MODEL);
  rmSync(join(installer.find(MODEL).folder, "model.onnx"));
  writeFiles(cache, { "partial-old/a": "", "partial-running/a": "" });
  utimesSync(join(cache, "partial-old"), 0, 0);
  await installer.install(MODEL);
  expect(readdirSync(cache).sort()).toEqual(["partial-running", modelVersion(MODEL)]);
  expect(installer.find(MODEL)).toBeDefined();
  expect(requests).toEqual([]);
});

test("with no network and no model, keywords work and every door says what is missing", async () => {
  emptyCache();
  setEnv({ HF_ENDPOINT: `http://127.0.0.1:${await freePort()}` });
  const { cli, docs } = workspace({ "a.txt": "The boiler was serviced in March." }, { vectorIndex: "scan" });
  const added = await cli(["add", docs]);
  expect(added).toMatchObject({ code: 0, stdout: "1 file: 1 indexed. 0 passages embedded.\n" });
  // Two notices, and no warning from a library.
  expect(added.stderr.trim().split("\n")).toEqual([
    expect.stringMatching(/could not be installed.*ECONNREFUSED.*keyword alone/),
    expect.stringMatching(/without reranking/),
  ]);
  expect((await cli(["search", "boiler"])).stdout).toContain("serviced in March");
  const status = JSON.parse((await cli(["status", "--json"])).stdout);
  expect(status).toMatchObject({
    reranker: null,
    notices: [expect.stringMatching(/keyword alone/), expect.anything()],
  });
});

test("where ONNX Runtime cannot run the model, keywords work and the notice says so", async () => {
  const model = builtInModel("embedder", settingsSchema.parse({}).embedder);
  writeFiles(join(emptyCache(), modelVersion(model)), { "model.onnx": "no graph", "tokenizer.json": "{}" });
  const settings = { reranker: "none", vectorIndex: "scan" };
  const { lectern, report } = await libraryOf({ "a.txt": "The boiler was serviced." }, settings);
  expect(report.notices).toEqual([expect.stringMatching(/ONNX Runtime could not run.*keyword alone/)]);
  expect(await filesWith(lectern, "boiler")).toEqual(["a.txt"]);
});
