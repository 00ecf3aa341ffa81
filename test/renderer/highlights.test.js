import fc from "fast-check";
import { expect, test } from "vitest";
import { matchesIn } from "../../renderer/common/matches.js";
import { locate, locateAcross } from "../../renderer/viewer/locate.js";

const cut = (text, spans) => spans.map(([start, end]) => text.slice(Math.max(0, start), end));

test.each([
  [
    "hyphens and ligatures",
    "The official figure",
    "See: the of-\nﬁcial ﬁg ure, below.",
    ["the of-\nﬁcial ﬁg ure"],
  ],
  [
    "Chinese that wraps",
    "每晚550元，其他城市",
    "标准为每晚 ５５０ 元,其他\n城市为",
    ["每晚 ５５０ 元,其他\n城市"],
  ],
  [
    "a misread letter",
    "Mooring fees are due before January",
    "x Mooring fees arc due before January y",
    ["Mooring fees arc due before January"],
  ],
  [
    "a column between its halves",
    "The tenant keeps the wheel in good repair",
    "The tenant keeps the | Unrelated words of another column | wheel in good repair",
    ["The tenant keeps the", "wheel in good repair"],
  ],
  [
    "a false start",
    "The rent is due in May",
    "The rent is dear. The  rent is due in May.",
    ["The  rent is due in May"],
  ],
  ["nothing to find", "The rent is due in May", "Prune the roses in February.", []],
  ["an empty quotation", "", "Anything.", []],
])("a quotation is located despite %s", (_, quote, text, expected) => {
  expect(cut(text, locate(quote, text))).toEqual(expected);
});

test("however a page cuts its text, the quoted words and no others are marked", () => {
  const word = fc.stringMatching(/^[a-z]{4,9}$/);
  const words = fc.uniqueArray(word, { minLength: 12, maxLength: 40 });
  fc.assert(
    fc.property(words, fc.nat(5), fc.integer({ min: 1, max: 20 }), (words, from, width) => {
      const quoted = words.slice(from, from + 6);
      const pieces = words.join("").match(new RegExp(`.{1,${width}}`, "g"));
      const marked = locateAcross(quoted.join(" "), pieces).flatMap((spans, i) => cut(pieces[i], spans));
      expect(marked.join("")).toBe(quoted.join(""));
    }),
    { seed: 1 },
  );
});

test("a search's words are marked in any form, and Chinese pairs as one phrase", () => {
  const text = "Loans at the Café: 北京住宿标准550元, not a loanword.";
  const words = ["loan", "cafe", "住宿", "宿标", "标准"];
  expect(cut(text, matchesIn(text, words))).toEqual(["Loans", "Café", "住宿标准"]);
});
