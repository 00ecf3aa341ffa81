import fc from "fast-check";
import { expect, test } from "vitest";
import { estimateTokens } from "../../src/base/text/tokens.js";
import { chunkDocument } from "../../src/ingest/chunk.js";
import { textInContext } from "../../src/store/passage.js";

const CHUNKING = { chunkTokens: 60, chunkOverlap: 0 };
const chunks = (blocks, { title, ...chunking } = {}) =>
  chunkDocument({ title, blocks }, { ...CHUNKING, ...chunking }).flat();
const paragraph = (text, place) => ({ kind: "paragraph", text, ...place });
const sentences = (count, from = 0) =>
  Array.from({ length: count }, (_, i) => `Crate ${from + i} left the dock at dawn.`).join(" ");

test("no text is lost, repeated or reordered, and no passage is over the budget", () => {
  const pieces = ["word ", "Word. ", "中文", "。", "，", "\n", "x".repeat(400), "😀", "12,345 ", "Wort"];
  const text = fc
    .array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 150, size: "max" })
    .map((all) => `A${all.join("")}`.trim());
  const block = fc.record({
    kind: fc.constantFrom("paragraph", "code", "heading"),
    level: fc.integer({ min: 1, max: 3 }),
    text,
  });
  fc.assert(
    fc.property(fc.array(block, { maxLength: 6 }), (blocks) => {
      const made = chunks(blocks);
      expect(made.map(({ joint, body }) => joint + body).join("")).toBe(
        blocks.map(({ text }) => text).join("\n\n"),
      );
      for (const { body } of made) {
        expect(estimateTokens(body)).toBeLessThanOrEqual(CHUNKING.chunkTokens);
        expect(body.isWellFormed()).toBe(true);
      }
    }),
    { seed: 7, numRuns: 60 },
  );
});

test.each([
  ["English", sentences(40), /dawn\.$/],
  ["Chinese", Array.from({ length: 40 }, (_, i) => `第${i}箱货物在清晨，离开了码头。`).join(""), /。$/],
])("%s passages end at sentences", (_, text, end) => {
  const made = chunks([paragraph(text)]);
  expect(made.length).toBeGreaterThan(4);
  for (const { body } of made) expect(body).toMatch(end);
});

test("a passage keeps to its page, and knows the title and headings above it", () => {
  const made = chunks(
    [
      { kind: "heading", level: 1, text: "Shipping", page: 1 },
      paragraph(sentences(3), { page: 1 }),
      { kind: "heading", level: 2, text: "Delays", page: 1 },
      paragraph("Fog is common.", { page: 1 }),
      paragraph("So is ice.", { page: 2 }),
    ],
    { title: "Port guide" },
  );
  expect(made.map(({ place, context }) => [place.page, place.headings, context])).toEqual([
    [1, ["Shipping"], "Port guide"],
    [1, ["Shipping", "Delays"], "Port guide › Shipping"],
    [2, ["Shipping", "Delays"], "Port guide › Shipping › Delays"],
  ]);
});

test("every passage of a table has its head and whole rows", () => {
  const rows = Array.from({ length: 30 }, (_, i) => ({
    text: `Depot ${i}. North side | ${i * 100}`,
    number: i + 2,
  }));
  const made = chunks([
    { kind: "heading", level: 1, text: "Sales", sheet: "Q1" },
    { kind: "table", sheet: "Q1", head: ["in millions", "Depot | Sales"], rows },
  ]);
  expect(new Set(made.map(({ head }) => head))).toEqual(new Set(["Sales\nin millions\nDepot | Sales"]));
  expect(made.flatMap(({ body }) => body.split("\n"))).toEqual(rows.map(({ text }) => text));
  expect([made[0].place.rows[0], made.at(-1).place.rows[1]]).toEqual([2, 31]);
});

test("a sentence put in at the start of a long text changes only the passages near it", () => {
  const texts = (text) => chunks([paragraph(text)]).map(textInContext);
  const before = new Set(texts(sentences(600)));
  const changed = texts(`The harbour opened late that year. ${sentences(600)}`).filter(
    (text) => !before.has(text),
  );
  expect(changed.length).toBeLessThan(before.size / 10);
});

test("overlap is indexed with a passage but is not part of its text", () => {
  const [first, second] = chunks([paragraph(sentences(20))], { chunkOverlap: 8 });
  expect(second.context).not.toBe("");
  expect(first.body.endsWith(second.context)).toBe(true);
  expect(second.body).toBe(chunks([paragraph(sentences(20))])[1].body);
});
