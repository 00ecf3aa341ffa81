import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { PDFParse } from "pdf-parse";
import { expect, onTestFinished, test, vi } from "vitest";
import { lanesFor } from "../../src/research/lanes.js";
import { compose } from "../../src/research/report/compose.js";
import { asPdf } from "../../src/research/report/pdf.js";
import { lines, pdf } from "../fixtures/pdf.js";
import { CLI } from "../support/library.js";
import { MILLS, researchWith } from "../support/research.js";
import { OUTLINE, playing } from "../support/roles.js";

const [RENT, BOILER] = OUTLINE;
const RENT_IS = "The rent is 1,577 euros a month. The tenant must give three months of notice.";
const finished = ({ sections }) => sections.map(({ blocks }) => Boolean(blocks));
const until = (check) => vi.waitFor(check, { timeout: 50_000 });

/** Its writer does the first section, and falls silent in the second. */
const stalling = () =>
  researchWith({
    roles: { write: (question) => (/rent/.test(question) ? RENT_IS : { text: "Maria", end: "stall" }) },
  });

test("an outline can be edited until it runs", async () => {
  const { lectern, plan } = await researchWith();
  const { id: researchId } = await plan();
  await expect(lectern.call("editOutline", { researchId, outline: [] })).rejects.toThrow(
    "an outline needs a section",
  );
  await lectern.call("editOutline", { researchId, outline: [{ heading: "Who serviced the boiler?" }] });
  const { report } = await lectern.call("runResearch", { researchId });
  expect(report).toContain("## Who serviced the boiler?\n\nMaria Keller");
  expect(report).not.toContain("## Rent");
  await expect(lectern.call("editOutline", { researchId, outline: OUTLINE })).rejects.toThrow(
    "only before it runs",
  );
});

test("progress is live, a stop keeps the finished sections, and a resumed run does only the rest", async () => {
  const { lectern, plan, server, open, requestsOf } = await stalling();
  const { id: researchId } = await plan();
  const events = [];
  lectern.subscribe(({ name, data }) => name === "researching" && events.push(data));
  const running = lectern.call("runResearch", { researchId });
  await until(() =>
    expect(events).toContainEqual({ runId: researchId, section: 1, type: "raw", text: "Maria" }),
  );
  const other = open();
  expect((await other.call("research", { researchId })).state).toBe("running");
  await expect(other.call("runResearch", { researchId })).rejects.toThrow("running already");
  await lectern.call("stopResearch", { researchId });
  const stopped = await running;
  expect([stopped.state, finished(stopped)]).toEqual(["stopped", [true, false, false]]);
  await lectern.close();

  server.replies = playing();
  server.requests.length = 0;
  const done = await other.call("runResearch", { researchId });
  expect([done.state, finished(done), requestsOf("write").length]).toEqual(["done", [true, true, true], 1]);
  expect((await other.call("replay", { traceId: done.traceId })).differences).toEqual([]);
});

test.each([
  ["SIGKILL", "interrupted"],
  ["SIGINT", "stopped"],
])("after %s the command line resumes it", async (signal, state) => {
  const { lectern, server, data, cli, requestsOf } = await stalling();
  const child = spawn(process.execPath, [CLI, "--data", data, "research", "--yes", "The mill"], {
    stdio: "ignore",
  });
  await until(() => expect(requestsOf("write")).toHaveLength(2));
  child.kill(signal);
  await once(child, "exit");
  const [saved] = await lectern.call("listResearch", {});
  expect(saved.state).toBe(state);

  server.replies = playing();
  const { code, stdout } = await cli(["research", "--resume", saved.id, "--json"]);
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    report: expect.stringMatching(/1,577[^]*Maria Keller/),
    traceId: saved.id,
  });
  expect(requestsOf("write")).toHaveLength(3);
});

test("another program can stop it", async () => {
  const { lectern, plan, open, server } = await researchWith();
  const { id: researchId } = await plan();
  server.replies = playing({
    write: () =>
      open()
        .call("stopResearch", { researchId })
        .then(() => RENT_IS),
  });
  const stopped = await lectern.call("runResearch", { researchId });
  expect([stopped.state, finished(stopped)]).toEqual(["stopped", [true, false, false]]);
});

test.each([
  [{ name: "local", bytes: 1e9 }, "", 1],
  [{ name: "local", bytes: 1e9 }, "3", 3],
  [{ name: "openai:local" }, "3", 1],
  [{ name: "on-the-lan", bytes: 1e9, remote: "http://example.com" }, "", 1],
  [{ name: "openai:hosted", remote: "https://example.com" }, "", 4],
])("%j, with OLLAMA_NUM_PARALLEL=%s, takes %i at once", (info, declared, lanes) => {
  vi.stubEnv("OLLAMA_NUM_PARALLEL", declared);
  onTestFinished(() => vi.unstubAllEnvs());
  expect(lanesFor({ parallelSections: 0 }, { info })).toBe(lanes);
});

test("a server's failure is reported, and loses only the section in hand", async () => {
  const { lectern, research, server } = await researchWith({
    roles: {
      write: (question) => (/rent/.test(question) ? RENT_IS : { status: 500, error: "the runner died" }),
    },
  });
  const failed = await research();
  expect([failed.state, failed.failure.message, finished(failed)]).toEqual([
    "failed",
    expect.stringContaining("the runner died"),
    [true, false, false],
  ]);
  server.replies = playing();
  const done = await lectern.call("runResearch", { researchId: failed.id });
  expect([done.state, done.failure]).toEqual(["done", undefined]);
});

test("sections run at once where that is allowed, and stay in the outline's order", async () => {
  let release;
  const second = new Promise((resolve) => (release = resolve));
  const { lectern, research } = await researchWith({
    settings: { parallelSections: 2 },
    roles: {
      write: (question) =>
        /rent/.test(question) ? second.then(() => RENT_IS) : "Maria Keller serviced the boiler.",
    },
  });
  lectern.subscribe(async ({ name }) => {
    const [{ id: researchId }] = name === "researchChanged" ? await lectern.call("listResearch", {}) : [{}];
    if (researchId && finished(await lectern.call("research", { researchId }))[1]) release();
  });
  const { report, traceId } = await research({ outline: [RENT, BOILER] });
  expect(report).toMatch(/1,577 euros a month\. \[1\][^]*Maria Keller/);
  expect((await lectern.call("trace", { traceId })).research.order).toEqual([1, 0]);
  expect((await lectern.call("replay", { traceId })).differences).toEqual([]);
});

test("one question of every document gives a cited cell for each, and a CSV with no formulas", async () => {
  const { lectern, research, docs } = await researchWith({
    files: {
      "leases/=cmd.txt": '=HYPERLINK("http://example.com") is the rent of the barn, 300 euros.',
      "leases/mill.pdf": pdf([
        lines(["Lease of the mill"], 72, 100),
        lines(["The rent is 1,577 euros a month."], 72, 200),
      ]),
      "leases/roses.md": MILLS["garden/roses.md"],
      "leases/broken.pdf": "%PDF-1.4 nothing",
      "letter.txt": MILLS["letter.txt"],
    },
    roles: { write: () => "The rent is 1,577 euros a month." },
  });
  const table = await research({ kind: "table", topic: "What is the rent?", in: join(docs, "leases") });
  expect(table.report).toContain("| mill.pdf | The rent is 1,577 euros a month. [2] |");
  expect(table.report).toContain("/mill.pdf#page=2>)");
  expect(table.notices).toEqual([expect.stringContaining("left out: 1")]);
  const bytes = await lectern.call("exportResearch", { researchId: table.id, format: "csv" });
  expect([...bytes.slice(0, 3)]).toEqual([0xef, 0xbb, 0xbf]);
  const formula = `'=HYPERLINK("http://example.com") is the rent of the barn, 300 euros.`;
  expect(Papa.parse(new TextDecoder().decode(bytes).trim()).data.map((row) => row.slice(0, 4))).toEqual([
    ["Document", "Answer", "Place", "Quotation"],
    ["'=cmd.txt", formula, "", formula],
    ["mill.pdf", "The rent is 1,577 euros a month.", "page 2", "The rent is 1,577 euros a month."],
    ["roses.md", "Nothing was found in the documents.", "", ""],
    ["", expect.stringContaining("left out: 1"), "", ""],
  ]);
  expect((await lectern.call("replay", { traceId: table.sections[1].traceId })).differences).toEqual([]);
});

test("a file that is removed before its turn costs only its row", async () => {
  const { lectern, plan, docs } = await researchWith({
    files: { "a.txt": MILLS["letter.txt"], "b.txt": MILLS["lease.txt"] },
  });
  const { id: researchId } = await plan({ kind: "table", topic: "What is the rent?" });
  rmSync(join(docs, "a.txt"));
  await lectern.call("sync", {});
  const { state, notices, citations, report } = await lectern.call("runResearch", { researchId });
  expect([state, notices, citations.length]).toEqual([
    "done",
    [expect.stringContaining("a.txt is no longer in the library")],
    1,
  ]);
  expect(report).toContain("| a.txt | *This file had left the library, and was not read.* |");
});

const holds = (data, words) =>
  readdirSync(data).some(
    (name) => name.startsWith("library.sqlite") && readFileSync(join(data, name)).includes(words),
  );

test("clearing a renamed file's quotations erases its words from reports, tables and their traces", async () => {
  const { lectern, research, docs, data } = await researchWith();
  const [report, table] = [await research(), await research({ kind: "table", topic: BOILER.question })];
  const paths = [join(docs, "heating.txt")];
  renameSync(join(docs, "boiler.txt"), paths[0]);
  await lectern.call("sync", {});
  expect((await lectern.call("research", { researchId: report.id })).citations[2]).toMatchObject({
    path: paths[0],
  });
  expect((await lectern.call("remove", { paths })).quoted.research).toHaveLength(2);
  expect(holds(data, "valve does not leak")).toBe(true);

  await lectern.call("clearQuotations", { paths });
  expect(holds(data, "valve does not leak")).toBe(false);
  const cleared = await lectern.call("research", { researchId: report.id });
  expect(cleared.report).toMatch(/1,577[^]*Quotations were cleared from here/);
  const row = (name) => table.sections.find(({ heading }) => heading === name).traceId;
  for (const traceId of [report.traceId, row("boiler.txt")])
    await expect(lectern.call("trace", { traceId })).rejects.toThrow("There is no trace");
  expect((await lectern.call("trace", { traceId: row("lease.txt") })).steps).not.toEqual([]);
});

test("deleting research, even while it runs, leaves nothing of it", async () => {
  const { lectern, plan, requestsOf, data } = await stalling();
  const { id: researchId } = await plan({ topic: "The mill, zanzibar" });
  const running = lectern.call("runResearch", { researchId }).catch((error) => error);
  await until(() => expect(requestsOf("write")).toHaveLength(2));
  await lectern.call("deleteResearch", { researchId });
  expect((await running).code).toBe("not-found");
  await expect(lectern.call("trace", { traceId: researchId })).rejects.toThrow("There is no trace");
  expect([holds(data, "zanzibar"), readdirSync(join(data, "research"))]).toEqual([false, []]);
});

test("the command line waits for --yes, takes an outline, and saves Markdown and PDF", async () => {
  const { cli, root, requestsOf, docs } = await researchWith();
  const wrong = await cli(["research", "The mill", "--yes", "-o", join(root, "out.csv")]);
  expect([wrong.code, wrong.stderr, requestsOf("plan")]).toEqual([
    2,
    expect.stringContaining("End the name in .md or .pdf"),
    [],
  ]);

  const over = await cli(["research", "The mill", "--yes", "-o", join(docs, "garden/roses.md")]);
  expect([over.code, readFileSync(join(docs, "garden/roses.md"), "utf8")]).toEqual([
    2,
    MILLS["garden/roses.md"],
  ]);

  const planned = await cli(["research", "The mill"]);
  expect(planned.stdout).toContain("Boiler | Who serviced the boiler?\n");
  expect(requestsOf("write")).toEqual([]);
  const [outline, markdown, printed] = ["outline.txt", "out.md", "out.pdf"].map((name) => join(root, name));
  writeFileSync(outline, `\ufeff${planned.stdout.replace("Boiler |", "Heating｜")}`, "utf16le");
  const [, id] = /--resume (\w+)/.exec(planned.stderr);
  const { code, stdout } = await cli([
    "research",
    "--resume",
    id,
    "--outline",
    outline,
    "-o",
    markdown,
    "-o",
    printed,
  ]);
  expect([code, readFileSync(markdown, "utf8")]).toEqual([0, stdout]);

  const parser = new PDFParse({ data: readFileSync(printed) });
  expect((await parser.getText()).text).toMatch(
    /Heating\s+Maria Keller serviced the boiler in March 2024\. \[3\]/,
  );
  await parser.destroy();
  expect(readFileSync(printed, "latin1")).toContain(`/URI (file://${docs}/boiler.txt)`);
});

test("a PDF is refused, with the cure, rather than written without the font for its language", async () => {
  const latin = [{ name: "Helvetica", has: (character) => character < "\x7f" }];
  const report = compose({ kind: "report", topic: "差旅制度" }, []);
  await expect(asPdf("report", report, { regular: latin, bold: latin })).rejects.toThrow("Noto Sans CJK");
});

test("eval scores one search beside the loop, which finds the second hop", async () => {
  const { lectern, root } = await researchWith({
    roles: {
      gaps: (_, { messages }) =>
        JSON.stringify({ look_up: /swarm/.test(messages[1].content) ? "" : "when bees swarm" }),
      write: () => "The bees swarm in May.",
    },
  });
  const set = join(root, "questions.jsonl");
  const evidence = [
    { doc: "roses.md", text: "Prune the climbing roses in February" },
    { doc: "bees.txt", text: "The bees swarm in May" },
  ];
  writeFileSync(
    set,
    JSON.stringify({ text: "What follows pruning the climbing roses?", answers: ["swarm"], evidence }),
  );
  const { results } = await lectern.call("evaluate", { set, research: true });
  expect(results).toMatchObject([
    { name: "one search", found: 0, answersRight: 0, searches: 1, promptTokens: 200 },
    { name: "research", found: 1, answersRight: 1, searches: 2, promptTokens: 300 },
  ]);
});
