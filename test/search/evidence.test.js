import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { GAP } from "../../src/search/result.js";
import { filler, searchable } from "./support.js";

const WORDS = "anchor barge cable dredge ensign ferry galley hull inlet jetty keel lock mast oar pier quay"
  .split(" ")
  .flatMap((word) => ["", "man", "yard", "way"].map((ending) => word + ending));
const sentence = fc
  .array(fc.constantFrom(...WORDS), { minLength: 3, maxLength: 14 })
  .map((words) => `The ${words.join(" ")}.`);

test("evidence is always the document's own words, in order, with its gaps marked", async () => {
  const texts = fc.sample(fc.array(sentence, { minLength: 60, maxLength: 90 }), { seed: 5, numRuns: 4 });
  const { search } = await searchable(Object.fromEntries(texts.map((all, i) => [`${i}.txt`, all.join(" ")])));
  const outcomes = new Set();
  for (const query of fc.sample(sentence, { seed: 6, numRuns: 40 })) {
    const { passages, candidates } = await search(query);
    for (const { outcome } of candidates) outcomes.add(outcome);
    for (const { path, text } of passages) {
      const source = readFileSync(path, "utf8");
      let at = 0;
      for (const piece of text.split(GAP))
        expect((at = source.indexOf(piece, at)), piece).toBeGreaterThanOrEqual(0);
    }
  }
  expect([...outcomes]).toEqual(expect.arrayContaining(["sent", "trimmed", "weak"]));
});

test("one clear answer goes alone, and a vague question gets more", async () => {
  const { search } = await searchable({
    "a.txt": "The lighthouse keeper's plan is to retire in May.",
    "b.txt": filler(12),
  });
  expect((await search("What is the lighthouse keeper's plan?")).passages.map(({ text }) => text)).toEqual([
    "The lighthouse keeper's plan is to retire in May.",
  ]);
  expect(
    (await search("What is the plan?")).candidates.filter(({ outcome }) => /sent|trimmed/.test(outcome))
      .length,
  ).toBeGreaterThan(2);
});

test("where a paragraph is cut just after the matching sentence, the next one comes too", async () => {
  const filler = "we kept to plan in every week of the year and expect little change, ".repeat(8);
  const match = `The boiler failed for one reason, though ${filler}they said.`;
  const sequel =
    "A valve had rusted through during the wet weeks of winter, unseen by the caretaker or by anyone else.";
  const sentWith = async (joint) => {
    const { search } = await searchable({
      "a.txt": `${match}${joint}${sequel} And ${filler.slice(0, 200)}at last.`,
    });
    expect((await search("Why did the boiler fail?", { topK: 1 })).passages[0].text).toBe(match);
    return (await search("Why did the boiler fail?")).passages.map(({ text }) => text);
  };
  expect(await sentWith(" ")).toEqual([`${match} ${sequel}`]);
  expect(await sentWith("\n\n")).toEqual([match]);
});

test("drops a near-duplicate, but not the same words with another figure or a denial", async () => {
  const clause = (days, ending) =>
    `Either party may end this lease by giving ${days} days of written notice to the other at the registered address${ending}.`;
  const { search } = await searchable({
    "a.txt": clause(30, ""),
    "b.txt": clause(30, " thereof"),
    "c.txt": clause(60, ""),
    "d.txt": clause(30, "").replace("may", "may not"),
  });
  const { passages, candidates } = await search("notice to end the lease");
  expect(passages.map(({ text }) => /\d+/.exec(text)[0]).sort()).toEqual(["30", "30", "60"]);
  expect(candidates.map(({ outcome }) => outcome).sort()).toEqual(["duplicate", "sent", "sent", "sent"]);
});

test("rows of a table come with its unit line and header, once", async () => {
  const rows = Array.from(
    { length: 90 },
    (_, i) => `| ${i % 30 === 5 ? "Ferry" : "Barge"} route ${i} along the northern shore | ${i * 11} |`,
  );
  const { search } = await searchable({
    "fleet.md": `(in thousands)\n\n| Route | Takings |\n| --- | --- |\n${rows.join("\n")}`,
  });
  const { passages, candidates } = await search("ferry takings");
  expect(passages.flatMap(({ text }) => text.match(/Ferry route \d+/g) ?? [])).toHaveLength(3);
  for (const { text } of passages)
    expect(text.match(/\(in thousands\)\nRoute \| Takings\n/g)).toHaveLength(1);
  expect(candidates.map(({ outcome }) => outcome)).toContain("trimmed");
});

test("says how any passage fared, and which words it lacks", async () => {
  const { docs, lectern } = await searchable({
    "a.txt": "The ferry leaves the pier at noon.",
    "b.txt": "Piers need paint.",
  });
  const [{ id }] = (await lectern.call("passages", { path: join(docs, "b.txt") })).passages;
  const explain = (options) =>
    lectern.call("explainPassage", {
      query: "When does the ferry leave the pier?",
      passageId: id,
      ...options,
    });
  expect(await explain()).toMatchObject({
    candidate: { id, stages: { keyword: { rank: 2 }, fused: { rank: 2 } } },
    matchedWords: ["pier"],
    missingWords: ["ferry", "leave"],
  });
  expect((await explain({ in: join(docs, "a.txt") })).candidate).toBeUndefined();
});
