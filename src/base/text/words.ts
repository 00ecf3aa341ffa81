/** Scripts whose words spaces do not separate. They are matched by single characters and by pairs. */
const UNSPACED =
  "\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}ー\\p{Script=Hangul}\\p{Script=Thai}\\p{Script=Lao}\\p{Script=Khmer}\\p{Script=Myanmar}";
const WORD = new RegExp(`[${UNSPACED}]+|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, "gu");
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, "u");
const ACCENTS_AND_INVISIBLES = /[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]|[\u0640\u00ad\u200b-\u200f]/g;

export const isUnspaced = (word: string): boolean => HAS_UNSPACED.test(word);

/** Removes the differences that a reader overlooks: case, width, ligatures and accents. */
export function fold(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(ACCENTS_AND_INVISIBLES, "")
    .normalize("NFC")
    .replaceAll("ß", "ss");
}

/**
 * The folded words of a text, in order. The keyword index is built from these and needs the same ones
 * to delete a passage, so a change here needs a migration that rebuilds that index.
 */
export function wordsOf(text: string): string[] {
  const folded = fold(text);
  const runs = folded.match(WORD) ?? [];
  return isUnspaced(folded) ? runs.flatMap((run) => (isUnspaced(run) ? charactersAndPairs(run) : run)) : runs;
}

function charactersAndPairs(run: string): string[] {
  const words: string[] = [];
  for (const character of run) {
    if (words.length) words.push(words.at(-1)! + character);
    words.push(character);
  }
  return words;
}
