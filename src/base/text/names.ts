import { wordsOf } from "./words.js";

/** The words of a name as people type it: "BestBuy_FY2023" and "Best Buy FY 2023" give the same ones. */
export const nameWordsOf = (text: string): string[] =>
  wordsOf(text.replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L}{2})(?=\d{4})|(?<=\d{4})(?=\p{L})/gu, " "));
