import { stemmer } from "stemmer";
import { chineseWordsOf } from "../../base/text/chinese.js";
import { functionWords } from "../../base/text/function-words.js";
import { languageOf } from "../../base/text/language.js";
import { isUnspaced, wordsOf } from "../../base/text/words.js";

/** How answers talk about their sources and round their figures, which no source will echo. */
const FRAMING = new Set(
  wordsOf(`according based passage passages document documents text context source sources provided given
    mentioned mentions stated says said answer question however therefore thus additionally furthermore
    moreover specifically yes no not approximately around roughly nearly almost 根据 文档 文中 提到 资料 答案 大约`),
);

/** The stems of the words that carry a text's meaning. */
export function termsOf(text: string): string[] {
  const skipped = [FRAMING, functionWords.get("en"), functionWords.get(languageOf(text))];
  // "The passage states" is framing too, but "the United States" is not.
  return wordsOf(text.replace(/\bstates\b/g, ""))
    .filter((word) => !skipped.some((words) => words?.has(word)))
    .map(stemmer);
}

/** The share of `terms` that are among `known`. With no terms, nothing is missing. */
export const shareKnown = (terms: string[], known: Set<string>): number =>
  terms.length ? terms.filter((term) => known.has(term)).length / terms.length : 1;

/** Chinese is matched by pairs of characters. One that spans two words tells only of their order. */
export function seamsOf(text: string): (term: string) => boolean {
  if (!isUnspaced(text)) return () => false;
  const withinWords = new Set(chineseWordsOf(text).flatMap(({ segment }) => wordsOf(segment)));
  return (term) => isUnspaced(term) && !withinWords.has(term);
}
