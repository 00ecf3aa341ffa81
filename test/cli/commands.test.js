import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LOCKED_PDF, LOCKED_PDF_PASSWORD } from "../support/ingest.js";
import { libraryOf, workspace } from "../support/library.js";

/** Standard output must hold JSON alone, and standard error nothing. */
const jsonOf = (cli) => async (args, options) => {
  const { code, stdout, stderr } = await cli([...args, "--json"], options);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  return JSON.parse(stdout);
};

test("the library's commands give the fields that scripts rely on", async () => {
  const { docs, cli } = workspace({ "a.txt": "The boiler was serviced.", "locked.pdf": LOCKED_PDF });
  const [json, text, pdf] = [jsonOf(cli), join(docs, "a.txt"), join(docs, "locked.pdf")];
  expect(await json(["add", docs])).toMatchObject({
    files: [
      { path: text, status: "indexed" },
      { path: pdf, status: "needs-password", reason: expect.stringContaining("password") },
    ],
    embedded: 0,
    keywordReadyMs: expect.any(Number),
  });
  const unlocked = await json(["sync", "--password-stdin"], { input: `${LOCKED_PDF_PASSWORD}\n` });
  expect(unlocked.files.map(({ status }) => status)).toEqual(["unchanged", "indexed"]);
  expect((await json(["show", pdf])).parts).toMatchObject([
    { page: 1, text: expect.stringContaining("geranium") },
  ]);
  expect(await json(["search", "boiler", "--top-k", "1"])).toMatchObject({
    passages: [{ path: text, page: null, text: "The boiler was serviced.", score: expect.any(Number) }],
    ms: expect.any(Number),
  });
  expect(await json(["status"])).toMatchObject({
    documents: 2,
    passages: 2,
    vectorIndex: "scan",
    embedder: "none",
  });
  expect(await json(["remove", pdf])).toMatchObject({ files: [{ path: pdf, status: "removed" }] });
  expect((await json(["list"])).files).toMatchObject([{ status: "indexed" }, { status: "ignored" }]);
});

test("config gives each value its setting's type", async () => {
  const json = jsonOf(workspace().cli);
  expect(await json(["config", "temperature", "0.5"])).toEqual({ temperature: 0.5 });
  expect(await json(["config", "chatModel", "123"])).toEqual({ chatModel: "123" });
  expect(await json(["config"])).toMatchObject({ temperature: 0.5, chatModel: "123", topP: 0.9 });
});

test("a batch keeps its results level with its lines", async () => {
  const { cli, docs } = await libraryOf({ "a.txt": "Alpha word.", "b.txt": "Beta word." });
  const lines = [
    JSON.stringify({ query: "word", in: join(docs, "b.txt") }),
    "oops",
    "",
    '{"query":"Alpha","topK":1}',
  ];
  const { code, stdout, stderr } = await cli(["search", "--batch", "--json"], { input: lines.join("\r\n") });
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { passages: [{ text: "Beta word." }] },
    { error: { code: "invalid" } },
    { passages: [{ text: "Alpha word." }] },
  ]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("line 2")]);
});

test.each([
  [["frobnicate"], 2, /unknown command/],
  [["add"], 2, /missing required argument/],
  [["search", "x", "--top-k", "many"], 2, /topK/],
  [["config", "colour"], 2, /no setting called "colour"\. Choose from/],
  [["config", "embedder", "nonsense"], 2, /no embedder called "nonsense"\. Choose from/],
  [["ask", "--chat", "a", "--again", "--in", "b"], 2, /--again keeps the scope/],
  [["add", "no-such-folder"], 1, /does not exist\. Check the spelling/],
  [["show", "no-such-file"], 1, /not a file in the library/],
])("%j exits with %i and says why on standard error", async (args, code, message) => {
  expect(await workspace().cli([...args, "--json"])).toEqual({
    code,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});

test("a trace is imported as PowerShell saves it", async () => {
  const { cli, root } = await libraryOf({ "a.txt": "锅炉在三月检修。" });
  const { traceId } = await jsonOf(cli)(["ask", "锅炉何时检修？", "--model", "none"]);
  const trace = await jsonOf(cli)(["trace", traceId]);
  const [file, other] = [join(root, "trace.json"), jsonOf(workspace().cli)];
  writeFileSync(file, `\ufeff${JSON.stringify(trace)}\r\n`, "utf16le");
  await other(["trace", "--import", file]);
  expect(await other(["trace", traceId])).toMatchObject({ question: "锅炉何时检修？" });
});

test("damaged settings stop a command with status 1, and are kept", async () => {
  const { cli, data } = workspace();
  writeFileSync(join(data, "settings.json"), "{");
  expect(await cli(["status"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("settings.json cannot be read"),
  });
  expect(readFileSync(join(data, "settings.json"), "utf8")).toBe("{");
});

test.skipIf(process.platform === "win32")("a file's name cannot steer the terminal", async () => {
  const { cli } = await libraryOf({ "\x1b[2Jname.txt": "Alpha." });
  const { stdout } = await cli(["list"]);
  expect(stdout).toContain("\ufffd[2Jname.txt");
  expect(stdout).not.toContain("\x1b");
});
