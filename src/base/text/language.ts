import { functionWords } from "./function-words.js";
import { wordsOf } from "./words.js";

const SAMPLE_CHARACTERS = 1500;
const LATIN_LANGUAGES = ["en", "de", "fr", "es", "pt", "it", "nl", "sv", "pl"];

/**
 * The language of a text as far as search cares: one with a list of function words, or "other".
 * Latin text that shows no language (names, tables, code) counts as English, which the default models know.
 */
export function languageOf(text: string): string {
  const middle = Math.max(0, (text.length - SAMPLE_CHARACTERS) >> 1);
  const sample = text.slice(middle, middle + SAMPLE_CHARACTERS).normalize("NFC");
  const count = (pattern: RegExp) => sample.match(pattern)?.length ?? 0;
  const latin = count(/\p{Script=Latin}/gu);
  const han = count(/\p{Script=Han}/gu);
  const kana = count(/[\p{Script=Hiragana}\p{Script=Katakana}]/gu);
  // One Chinese character says about as much as four letters.
  if ((han + kana) * 4 > latin) return kana * 5 > han ? "ja" : "zh";
  if (count(/\p{L}/gu) > 2 * latin) return count(/\p{Script=Cyrillic}/gu) > latin ? "ru" : "other";

  const words = wordsOf(sample);
  const hits = LATIN_LANGUAGES.map(
    (language) => words.filter((word) => word.length > 1 && functionWords.get(language)!.has(word)).length,
  );
  const most = Math.max(...hits);
  if (most >= Math.max(2, words.length / 10)) return LATIN_LANGUAGES[hits.indexOf(most)]!;
  return hits[0] === 0 && count(/[\u00c0-\u024f\u1e00-\u1eff]/g) * 40 > latin ? "other" : "en";
}
