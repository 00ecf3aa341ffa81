import { utimesSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseQuery } from "../../src/search/query/parse.js";
import { searchable } from "./support.js";

test("any text is a valid query", async () => {
  const { search, best } = await searchable({ "a.txt": "Cats AND dogs, near the 码头." });
  const syntax = fc.constantFrom(
    '"',
    "*",
    "(",
    ")",
    " OR ",
    " NEAR(",
    "text:",
    "^",
    "-",
    "'",
    "{",
    "\0",
    "\ud800",
    "?",
    "码",
    "cats",
    "\\",
    "page 0",
    "`",
    "\u0301",
  );
  const query = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.array(syntax).map((pieces) => pieces.join("")),
  );
  await fc.assert(
    fc.asyncProperty(query, async (query) => Array.isArray((await search(query)).passages)),
    { seed: 3, numRuns: 300 },
  );
  expect(await best('cats" OR (')).toEqual(["a.txt"]);
  expect(await best("AND")).toEqual(["a.txt"]);
  expect(await best("dogs ".repeat(100_000))).toEqual(["a.txt"]);
  expect(await best("  ")).toEqual([]);
});

test.each([
  [
    "max_retry_count",
    "Set max_retry_count in the file.",
    "Max retry count, max retry count: the max_retry_count_limit.",
  ],
  ["@acme/parser", "We depend on @acme/parser for this and for much else.", "Acme parser. The acme parser."],
  ["src/app/main.ts", "The entry is src/app/main.ts as before.", "src app main ts, src/app/main.tsx"],
  ["what changed in 2.1.3?", "v2.1.3 mends the clock.", "What changed in 2.1.30: all changed. 2 1 3."],
  ["ERR-4021", "On ERR-4021, restart the pump and wait.", "ERR 4021, ERR-40215, err err 4021."],
  [
    '"late fee" policy',
    "A late fee applies after a week of waiting.",
    "Policy: the fee is late, the fees late. Late fees policy.",
  ],
  ["“住宿标准”", "各城市的住宿标准见附表，超出部分自理。", "标准住宿，住宿，标准，宿标。"],
])("%s ranks its literal match first", async (query, literal, lookalike) => {
  const { best } = await searchable({ "lookalike.txt": lookalike, "z.txt": literal });
  expect((await best(query))[0]).toBe("z.txt");
});

test("finds other languages' words in their other forms", async () => {
  const { best } = await searchable({
    "simplified.txt": "这家银行的总部设在码头旁边。猫很多。",
    "traditional.txt": "颱風過後，臺灣的鐵路已經恢復運轉。",
    "japanese.txt": "東京のラーメン店は午後十時に閉まります。",
    "german.txt": "Die Miete für das Haus ist in den Wohnungen nicht enthalten.",
    "french.txt": "Les élèves de la région sont dans les écoles nationales.",
    "russian.txt": "Договор аренды квартиры подписан в январе.",
    "english.txt": "The committee approved several running costs.",
  });
  const cases = {
    猫: "simplified",
    银行: "simplified",
    銀行總部: "simplified",
    台湾铁路: "traditional",
    台风: "traditional",
    ラーメン: "japanese",
    Häuser: "german",
    Wohnung: "german",
    eleves: "french",
    "école national": "french",
    квартира: "russian",
    "who approves a run?": "english",
    "committee zeppelin": "english",
  };
  for (const [query, file] of Object.entries(cases))
    expect((await best(query))[0], query).toBe(`${file}.txt`);
});

test("filters by folder, file, type and date", async () => {
  const { docs, best, lectern } = await searchable({
    "a/old.txt": "Tide one.",
    "a/new.md": "Tide two.",
    "ab/other.txt": "Tide three.",
  });
  utimesSync(join(docs, "a/old.txt"), new Date(2020, 5, 1, 23), new Date(2020, 5, 1, 23));
  await lectern.call("sync", {});
  const found = async (scope) => (await best("tide", scope)).sort();
  expect(await found({ in: join(docs, "a") })).toEqual(["new.md", "old.txt"]);
  expect(await found({ in: [join(docs, "a/old.txt"), join(docs, "ab")] })).toEqual(["old.txt", "other.txt"]);
  expect(await found({ types: [".MD"] })).toEqual(["new.md"]);
  expect(await found({ after: "2020-06-01", before: "2020-06-01" })).toEqual(["old.txt"]);
  expect(await found({ after: "2020-06-02", types: ["txt"] })).toEqual(["other.txt"]);
  expect(await found({ types: ["pdf"] })).toEqual([]);
  await expect(found({ in: join(docs, "missing") })).rejects.toThrow(/not in the library/);
});

test("a copy is found under the path that was searched", async () => {
  const { docs, search } = await searchable({ "a/tide.txt": "Tide tables.", "b/tide.txt": "Tide tables." });
  expect((await search("tide")).passages).toHaveLength(1);
  expect((await search("tide", { in: join(docs, "b") })).passages[0].path).toBe(join(docs, "b/tide.txt"));
});

test.each([
  ["What was the margin?Round your answer to two places.", "What was the margin?"],
  ["The pump shows E07. What does it mean? Answer briefly.", "The pump shows E07. What does it mean?"],
  ["Give the dates of both audits.", "Give the dates of both audits."],
  ["住宿标准是多少？请用一句话回答。", "住宿标准是多少？"],
])("%s is searched without its instructions", (text, question) =>
  expect(parseQuery(text).question).toBe(question),
);

test("pages are named in several ways", () => {
  expect(parseQuery("Compare page 14, the cover page, 第3页 and the last slide").pages).toEqual([
    14, 3, 1, -1,
  ]);
});
