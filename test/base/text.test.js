import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { languageOf } from "../../src/base/text/language.js";
import { nameWordsOf } from "../../src/base/text/names.js";
import { splitSentences } from "../../src/base/text/sentences.js";
import { wordsOf } from "../../src/base/text/words.js";
import { condense } from "../../src/inference/condense.js";

describe("sentences", () => {
  test.each([
    ["It rained. We left.", ["It rained. ", "We left."]],
    ["Dr. Watt paid 3.5 m. on Jan. 4. See Fig. 2.", ["Dr. Watt paid 3.5 m. on Jan. 4. ", "See Fig. 2."]],
    ['He said "Stop." Then he left.', ['He said "Stop." ', "Then he left."]],
    ["It spreads.[3] It kills.", ["It spreads.[3] ", "It kills."]],
    ["1. Open the lid.\n2. Pour.", ["1. Open the lid.\n", "2. Pour."]],
    ["他说：“走吧。”大家都走了！是吗？", ["他说：“走吧。”", "大家都走了！", "是吗？"]],
  ])("of %j", (text, sentences) => expect(splitSentences(text)).toEqual(sentences));

  test("joined are the text again", () => {
    const text = fc.string({ unit: fc.constantFrom(..."aB1 .!\n。”中"), maxLength: 200 });
    fc.assert(
      fc.property(text, (text) => splitSentences(text).join("") === text),
      { seed: 1 },
    );
  });
});

test("words ignore case, width, ligatures and accents, and Chinese comes as characters and pairs", () => {
  expect(wordsOf("Ｃafé ﬁnal STRAßE snake_case")).toEqual(["cafe", "final", "strasse", "snake", "case"]);
  expect(wordsOf("用GPU训练")).toEqual(["用", "gpu", "训", "训练", "练"]);
});

test("a name gives the same words however it is run together", () => {
  expect(nameWordsOf("NorthWind_FY2023")).toEqual(nameWordsOf("north wind FY 2023"));
});

test.each([
  ["What is the notice period?", "en"],
  ["Total assets | 1,577 | 1,402", "en"],
  ["Who painted La Gioconda in the Louvre?", "en"],
  ["Wie hoch ist die Miete für das Haus?", "de"],
  ["Quel est le prix de la maison ?", "fr"],
  ["¿Cuál es el precio de la casa?", "es"],
  ["Какая цена у этого дома?", "ru"],
  ["NFL的总部在哪里？", "zh"],
  ["この家の値段はいくらですか", "ja"],
  ["ما هو سعر البيت؟", "other"],
])("%s is %s", (text, language) => expect(languageOf(text)).toBe(language));

test("condensing keeps content words, years and acronyms", () => {
  expect(condense("The WHO said, in 2019, that 1,204 of the H1N1 cases (12%) were mild.")).toBe(
    "WHO said 2019 H1N1 cases mild",
  );
});
