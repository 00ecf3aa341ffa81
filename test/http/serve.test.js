import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { CLI, workspace, writeFiles } from "../support/library.js";

async function served() {
  const space = workspace({ "lease.txt": "The rent is 1,577 euros a month." });
  const server = spawn(process.execPath, [CLI, "--data", space.data, "--json", "serve", "--port", "0"]);
  onTestFinished(() => (server.kill(), once(server, "exit")));
  const { origin, token } = JSON.parse(await once(createInterface({ input: server.stdout }), "line"));
  // `fetch` would put the path and the Host header right.
  async function open(path, { body, method = body === undefined ? "GET" : "POST", headers } = {}) {
    const sent = request(origin, { path, method, headers: { authorization: `Bearer ${token}`, ...headers } });
    return (await once(sent.end(typeof body === "object" ? JSON.stringify(body) : body), "response"))[0];
  }
  async function send(...what) {
    const response = await open(...what);
    const body = await text(response);
    return {
      status: response.statusCode,
      body: response.headers["content-type"] === "application/json" ? JSON.parse(body) : body,
    };
  }
  return { ...space, origin, open, send };
}

test("the handlers, their events and their errors cross HTTP", async () => {
  const { send, open, docs, root, origin, cli } = await served();
  expect(origin).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  const stream = await open("/api/events");
  const events = createInterface({ input: stream })[Symbol.asyncIterator]();
  await send("/api/add", { body: { paths: [docs] } });
  for await (const line of events) if (line === 'data: {"name":"libraryChanged","data":null}') break;
  stream.destroy();

  const path = join(docs, "lease.txt");
  expect((await send("/api/search", { body: { query: "rent" } })).body.passages).toMatchObject([{ path }]);
  expect((await send("/api/overview", { body: "" })).body).toMatchObject({ searchable: 1 });
  expect((await send("/api")).body.search.required).toEqual(["query"]);
  expect((await send("/api/fileBytes", { body: { path } })).body).toBe("The rent is 1,577 euros a month.");
  const planned = await send("/api/planResearch", { body: { topic: "rent", kind: "table", model: "none" } });
  const research = { researchId: planned.body.id, format: "csv" };
  expect((await send("/api/runResearch", { body: research })).body.citations).toMatchObject([{ path }]);
  expect((await send("/api/exportResearch", { body: research })).body).toContain('"lease.txt","The rent is');

  writeFiles(root, { "outside.txt": "Not in the library." });
  for (const [path, body, status, message] of [
    ["/api/fileBytes", { path: join(root, "outside.txt") }, 404, /not a file in the library/],
    ["/api/search", { query: 5 }, 400, /query/],
    ["/api/search", "{ nonsense", 400, /JSON/],
    ["/api/constructor", {}, 404, /no method/],
    ["/api/search", undefined, 404, /POST/],
    ["/../../package.json", undefined, 404, /There is no/],
  ])
    expect(await send(path, { body })).toMatchObject({
      status,
      body: { message: expect.stringMatching(message) },
    });

  const second = await cli(["serve", "--port", new URL(origin).port]);
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining("another --port") });
});

test("a call needs the token, and must come from no other site", async () => {
  const { send, origin } = await served();
  const { port } = new URL(origin);
  for (const [headers, status] of [
    [{ origin }, 200],
    [{ host: `localhost:${port}`, origin: `http://localhost:${port}` }, 200],
    [{ host: `[::1]:${port}` }, 200],
    [{ authorization: "" }, 401],
    [{ authorization: "Bearer guess" }, 401],
    [{ origin: "https://site.example" }, 403],
    [{ origin: "null" }, 403],
    [{ origin: "http://127.0.0.1:1" }, 403],
    [{ host: `site.example:${port}`, origin: `http://site.example:${port}` }, 403],
    [{ host: `127.0.0.1.site.example:${port}` }, 403],
  ])
    expect((await send("/api/settings", { body: {}, headers })).status, JSON.stringify(headers)).toBe(status);
  expect((await send("/api/events", { headers: { authorization: "" } })).status).toBe(401);
});
