import { stemmer } from "stemmer";
import { fold, wordsOf } from "../../base/text/words.js";
import { termsOf } from "./terms.js";

/** A word of a sentence that names something, with the words on either side. */
export interface Name {
  text: string;
  before: string;
  after: string;
  /** It opens the sentence, so its capital says little. */
  opening: boolean;
}

const CASED_WORD = /(?:(?!\p{Script=Han})[\p{L}\p{M}\d])+(?:-\d+(?![\p{L}\d]))?/gu;

/** Capitalised words, acronyms and codes. Months and weekdays are among them. */
export function namesIn(sentence: string): Name[] {
  const words = [...sentence.matchAll(CASED_WORD)];
  const neighbour = (i: number) => fold(words[i]?.[0] ?? "");
  return words.flatMap(({ 0: text, index }, i) => {
    const isCode = /.\p{Lu}|\p{L}-?\d/u.test(text);
    const opening = !isCode && /(^|[:|.!?])[^\p{L}\d]*$/u.test(sentence.slice(0, index));
    if (!isCode && !(/^\p{Lu}./u.test(text) && termsOf(text).length > 0)) return [];
    // "Later, …" is no name.
    if (opening && /^[,:]|^\*/.test(sentence.slice(index + text.length))) return [];
    return { text, before: neighbour(i - 1), after: neighbour(i + 1), opening };
  });
}

/** Whether a text has this name: as it is, inflected, abbreviated, or spelt out as an acronym's words. */
export function mentions(text: string, name: string): boolean {
  const words = wordsOf(text);
  const wanted = wordsOf(name).join("");
  const singular = name.replace(/(?<=\p{Lu})s$/u, "");
  const isSame = (word: string, i: number) =>
    word + (words[i + 1] ?? "") === wanted ||
    stemmer(word) === stemmer(wanted) ||
    (!/\d/.test(wanted) &&
      Math.min(word.length, wanted.length) >= 5 &&
      word.startsWith(wanted.slice(0, -1))) ||
    (word.length === 3 && MONTH.test(wanted) && wanted.startsWith(word));
  if (words.some(isSame)) return true;
  if (!/^\p{Lu}{2,}$/u.test(singular)) return false;
  const capitals = text.match(/\b\p{Lu}/gu)?.join("") ?? "";
  const initials = words.filter((word) => word.length > 3).map((word) => word[0]);
  return capitals.includes(singular) || (singular.length > 2 && initials.join("").includes(fold(singular)));
}

export const MONTHS =
  "january february march april may june july august september october november december".split(" ");
const MONTH = new RegExp(`^(${MONTHS.join("|")})$`);
