import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { prose } from "../support/ingest.js";
import { CLI, libraryOf, writeFiles } from "../support/library.js";
import { freePort } from "../support/local-server.js";

test("the official client searches, lists, reads and asks while the app is open, and changes nothing", async () => {
  const {
    lectern: app,
    docs,
    data,
    root,
  } = await libraryOf({
    "boiler.txt": "The boiler was last serviced in March by Northgate Heating.",
    "long.txt": prose("long", 60),
    ".env": "TOKEN=secret",
  });
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [CLI, "--data", data, "mcp"],
    env: { PATH: root, OLLAMA_HOST: `127.0.0.1:${await freePort()}` },
  });
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name, args) => (await client.callTool({ name, arguments: args })).structuredContent;
  const boiler = join(docs, "boiler.txt");

  const { tools } = await client.listTools();
  expect(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint])).toEqual(
    ["search_knowledge_base", "list_documents", "read_document", "ask"].map((name) => [name, true]),
  );
  expect((await call("search_knowledge_base", { query: "boiler", top_k: 1 })).passages).toMatchObject([
    { path: boiler },
  ]);
  expect(await call("list_documents", {})).toMatchObject({ total: 2 });
  expect(await call("list_documents", { containing: "BOILER" })).toEqual({
    total: 1,
    documents: [{ path: boiler }],
  });

  const first = await call("read_document", { path: join(docs, "long.txt") });
  const rest = await call("read_document", { path: join(docs, "long.txt"), from: first.next });
  const words = (text) => text.split(/\s+/);
  expect([...first.passages, ...rest.passages].flatMap(({ text }) => words(text))).toEqual(
    words(prose("long", 60)),
  );
  expect(rest).not.toHaveProperty("next");

  expect(await call("ask", { question: "My name is Ada. When was the boiler serviced?" })).toMatchObject({
    answer: expect.stringContaining("March"),
    citations: [{ path: boiler }],
  });
  expect([await app.call("chats", {}), await app.call("memories", {})]).toEqual([[], []]);

  writeFiles(root, { "outside.txt": "Not added." });
  for (const path of [join(docs, ".env"), join(root, "outside.txt")])
    expect(await client.callTool({ name: "read_document", arguments: { path } })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringMatching(/has not been read|not a file in the library/) }],
    });

  writeFiles(docs, { "new.txt": "The gutters were cleared." });
  await app.call("sync", {});
  expect((await call("search_knowledge_base", { query: "gutters" })).passages).toHaveLength(1);
});

test("the server ends with its input", async () => {
  const { cli } = await libraryOf({});
  expect(await cli(["mcp"])).toEqual({ code: 0, stdout: "", stderr: "" });
});
