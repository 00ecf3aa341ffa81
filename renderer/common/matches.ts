import { stemmer } from "stemmer";
import { joinSpans, type Span } from "./spans.js";

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;
const WORD = new RegExp(`(?:(?!${UNSPACED.source})[\\p{L}\\p{N}\\p{M}])+`, "gu");

const stemOf = (word: string) => stemmer(word.normalize("NFKD").replace(/\p{M}/gu, ""));

/** Where a text has a search's words, in any of their forms. */
export function matchesIn(text: string, words: string[]): Span[] {
  const stems = new Set(words.map(stemOf));
  const spans: Span[] = [];
  for (const { 0: word, index } of text.matchAll(WORD))
    if (stems.has(stemOf(word))) spans.push([index, index + word.length]);
  for (const word of words.filter((word) => UNSPACED.test(word)))
    for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1))
      spans.push([at, at + word.length]);
  return joinSpans(spans, 0);
}
