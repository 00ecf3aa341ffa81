import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { holdsEvidence, rankingMetrics } from "../../src/evaluation/metrics.js";
import { libraryOf, workspace, writeFiles } from "../support/library.js";

const question = (labels) => ({
  answers: [],
  pages: [],
  evidence: [],
  ...labels,
  grades: new Map(Object.entries(labels.grades)),
});
const passage = (name, text = "", page = null) => ({ path: join("docs", name), text, page });
const lines = (...rows) => rows.map((row) => JSON.stringify(row)).join("\r\n");

test("ranking figures agree with trec_eval", () => {
  // The expected values are pytrec_eval's ndcg_cut_10, recall_10 and recip_rank for this run.
  const ranked = ["x", "b", "b", "y", "a", "z"].map((name) => passage(name));
  const { ndcg, recall, mrr } = rankingMetrics(question({ grades: { a: 3, b: 1, c: 2 } }), ranked);
  expect(ndcg).toBeCloseTo(0.4038253175901445, 10);
  expect([recall, mrr]).toEqual([2 / 3, 1 / 2]);
});

test("two files of a label's name score once", () => {
  const ranked = [passage(join("2023", "a.txt")), passage(join("2024", "a.txt"))];
  expect(rankingMetrics(question({ grades: { "a.txt": 1 } }), ranked)).toEqual({
    ndcg: 1,
    recall: 1,
    mrr: 1,
  });
});

test("evidence counts only in the labelled document, and a two-document question needs both", () => {
  const single = question({ grades: { "a.txt": 1 }, answers: ["Ten  Days"] });
  expect(holdsEvidence(single, [passage("a.txt", "within ten days")])).toBe(true);
  expect(holdsEvidence(single, [passage("data.txt", "within ten days")])).toBe(false);
  const double = question({
    grades: { a: 1, b: 1 },
    evidence: [
      { doc: "a", text: "one" },
      { doc: "b", text: "two" },
    ],
  });
  expect(holdsEvidence(double, [passage("a", "one two")])).toBe(false);
  expect(holdsEvidence(double, [passage("a", "one"), passage("b", "two")])).toBe(true);
});

test("scores a BEIR folder side by side, and leaves the library as it was", async () => {
  const { root, data, cli } = workspace();
  writeFiles(join(root, "set"), {
    "corpus.jsonl": lines(
      { _id: "d/1", title: "Tides", text: "Spring tides are high." },
      { _id: 2, text: "Owls hunt at night." },
    ),
    "queries.jsonl": lines(
      { _id: "q1", text: "spring tide" },
      { _id: "q2", text: "nocturnal birds" },
      { _id: "unlabelled", text: "owls" },
    ),
    "qrels/test.tsv": "query-id\tcorpus-id\tscore\r\nq1\td/1\t1\r\nq2\t2\t1\r\n",
  });
  const { stdout } = await cli([
    "eval",
    join(root, "set"),
    "--json",
    "--compare",
    "without=keywords,without=sources",
  ]);
  expect(JSON.parse(stdout).results).toMatchObject([
    { name: "current", questions: 2, ndcg: 0.5, recall: 0.5, mrr: 0.5 },
    { name: "without=keywords,without=sources", ndcg: 0 },
  ]);
  expect(JSON.parse((await cli(["list", "--json"])).stdout).files).toEqual([]);
  expect(existsSync(join(data, "evaluation"))).toBe(false);
});

test("scores the user's own questions, trying other chunk sizes on a copy", async () => {
  const { root, lectern } = await libraryOf({
    "lease.txt": `The deposit is 900 euros. ${"The garden is shared with the flat below. ".repeat(11)}`,
  });
  writeFiles(root, {
    "mine.jsonl": lines({ text: "How much is the deposit?", answers: ["900 euros"], doc: "lease.txt" }),
  });
  const { results } = await lectern.call("evaluate", {
    set: join(root, "mine.jsonl"),
    compare: ["chunkTokens=40"],
  });
  expect(results.map(({ found }) => found)).toEqual([1, 1]);
  expect(results[1].chars).toBeLessThan(results[0].chars);
  expect(await lectern.call("status", {})).toMatchObject({ passages: 1 });
});

test("names what is wrong with a set or a configuration", async () => {
  const { root, lectern } = await libraryOf({ "a.txt": "Text." });
  writeFiles(root, {
    "broken.jsonl": '{"text": "fine"}\n{"text": ',
    "fine.jsonl": lines({ text: "q", doc: "gone.pdf", evidence_pages: [1] }),
  });
  const evaluate = (set, compare) => lectern.call("evaluate", { set: join(root, set), compare });
  await expect(evaluate("broken.jsonl")).rejects.toThrow(/line 2 is not JSON/);
  await expect(evaluate("docs")).rejects.toThrow(/not a labelled set/);
  await expect(evaluate("fine.jsonl")).rejects.toThrow(/gone.pdf, which is not in the library/);
  await expect(evaluate("fine.jsonl", ["without=magic"])).rejects.toThrow(/Wrong stage/);
  await expect(evaluate("fine.jsonl", ["chunkTokens=big"])).rejects.toThrow(/Wrong chunkTokens/);
});
