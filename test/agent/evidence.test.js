import { expect, test } from "vitest";
import { Evidence } from "../../src/agent/evidence.js";
import { filler } from "../search/support.js";
import { agentWith, promptOf } from "../support/agent.js";

function shownOf(texts, { head = "", document = "One is. Two is. Three is. Four is. Five is." } = {}) {
  const evidence = new Evidence(() => head);
  const passages = texts.map((text, id) => ({ id, path: "/lease.txt", page: null, text, score: 1 }));
  return evidence.withoutRepeats(evidence.add(passages), () => document).map(({ passage }) => passage.text);
}

test.each([
  [
    ["One is. Two is.", "Two is. Three is."],
    ["One is. Two is.", "Three is."],
  ],
  [
    ["Two is.", "One is. Two is. Three is."],
    ["Two is.", "One is.\n…\nThree is."],
  ],
  [
    ["One is.\n…\nFour is.", "Two is.\n…\nFour is. Five is."],
    ["One is.\n…\nFour is.", "Two is.\n…\nFive is."],
  ],
  [["One is. Two is.", "Two is."], ["One is. Two is."]],
])("a prompt has no sentence twice, of %j", (texts, shown) => {
  expect(shownOf(texts)).toEqual(shown);
});

test("rows that are left keep their table's head", () => {
  const head = "Item | Price";
  expect(
    shownOf([`${head}\npen | 2`, `${head}\npen | 2\nink | 5`], { head, document: "pen | 2\nink | 5" })[1],
  ).toBe(`${head}\nink | 5`);
});

test("what a document says under two headings is sent under both", async () => {
  const flat = (name) =>
    `## ${name}\n\nThe ${name} flat is let. Pets are allowed here. ${filler(1).slice(0, 370)}`;
  const gap = Array.from({ length: 4 }, (_, i) => `## Notes ${i}\n\n${filler(1)}`);
  const files = { "flats.md": ["# Guide", flat("upper"), ...gap, flat("lower")].join("\n\n") };
  const { ask, server } = await agentWith({ files, replies: ["Yes."] });
  await ask("Are pets allowed in the upper and the lower flat?");
  expect(promptOf(server.requests[0]).match(/Pets are allowed here/g)).toHaveLength(2);
});
