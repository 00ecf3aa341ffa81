import { functionWords } from "../base/text/function-words.js";

const WORD = /[\p{Script=Latin}\p{Script=Greek}\d]+/gu;
const NUMBER_BUT_NOT_YEAR = /^(?!(?:1[5-9]|20)\d\d$)\d+$/;

/**
 * What an English embedder needs of a passage: no function words, punctuation, bare numbers or other scripts.
 * They are two fifths of the tokens, and so of the time to index, but hardly move the vector; keywords find them.
 */
export function condense(text: string): string {
  const skipped = functionWords.get("en")!;
  const words = text.normalize("NFKC").match(WORD) ?? [];
  return words
    .filter(
      (word) =>
        !skipped.has(word) &&
        !skipped.has(word[0]!.toLowerCase() + word.slice(1)) &&
        !NUMBER_BUT_NOT_YEAR.test(word),
    )
    .join(" ");
}
