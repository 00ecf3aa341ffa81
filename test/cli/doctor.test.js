import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withStore } from "../support/ingest.js";
import { libraryOf, tempFolder } from "../support/library.js";
import { freePort } from "../support/local-server.js";

test("doctor says how to mend each part that is missing", async () => {
  const { lectern, cli } = await libraryOf({ "a.txt": "Alpha.", "b.pdf": "%PDF-1.7 cut off" });
  await lectern.call("configure", { embedder: "all-MiniLM-L6-v2" });
  const env = {
    LECTERN_MODELS: tempFolder(),
    PATH: tempFolder(),
    OLLAMA_HOST: `127.0.0.1:${await freePort()}`,
  };
  const { code, stdout } = await cli(["doctor", "--json"], { env });
  const checks = Object.fromEntries(
    JSON.parse(stdout).checks.map(({ name, verdict, detail }) => [name, `${verdict}: ${detail}`]),
  );
  expect(code).toBe(0);
  expect(checks).toMatchObject({
    Files: expect.stringMatching(/^warning: 1 of 2 .*lectern sync/),
    Embedder: expect.stringMatching(/^warning: .*not downloaded yet\. Sync while online/),
    Reranker: "ok: none",
    Chroma: expect.stringMatching(/^ok: Not in use/),
    "Chat model": expect.stringMatching(/^warning: Ollama is .*Ollama/),
  });
});

test("doctor finds a damaged library, and exits with 1", async () => {
  const { lectern, cli, data } = await libraryOf({ "a.txt": "Alpha." });
  await lectern.close();
  const offset = withStore(data, ({ db }) =>
    db.number(
      "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE name = 'passages'",
    ),
  );
  const file = openSync(join(data, "library.sqlite"), "r+");
  writeSync(file, "garbled ".repeat(20), offset);
  closeSync(file);
  expect(await cli(["doctor"])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^fault +Library .*Restore it/),
  });
});
