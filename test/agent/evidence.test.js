import { expect, test } from "vitest";
import { Evidence } from "../../src/agent/evidence.js";

function shownOf(texts, head = "") {
  const evidence = new Evidence(() => head);
  const passages = texts.map((text, id) => ({ id, path: "/lease.txt", page: null, text, score: 1 }));
  return evidence.withoutRepeats(evidence.add(passages)).map(({ passage }) => passage.text);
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
  expect(shownOf([`${head}\npen | 2`, `${head}\npen | 2\nink | 5`], head)[1]).toBe(`${head}\nink | 5`);
});
