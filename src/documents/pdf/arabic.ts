import type { PDFPageProxy } from "pdfjs-dist";
import type { TextItem } from "pdfjs-dist/types/src/display/api.js";
import { OPS } from "./library.js";

const ARABIC_WORD = /[\u0621-\u0652\u066e-\u06d3]+/g;
const ARABIC_GLYPH = /^[\u0621-\u0652\u066e-\u06d3]+$/;

/** For each word that holds a ligature, its right spelling under the one that PDF.js gives. */
async function misspellings(page: PDFPageProxy): Promise<Map<string, string>> {
  const { fnArray, argsArray } = await page.getOperatorList();
  const spellings = new Map<string, string>();
  const endWord = (glyphs: string[]) => {
    if (glyphs.some((glyph) => glyph.length > 1))
      spellings.set([...glyphs.join("")].reverse().join(""), glyphs.toReversed().join(""));
    glyphs.length = 0;
  };
  fnArray.forEach((operation, at) => {
    if (operation !== OPS.showText) return;
    const word: string[] = [];
    for (const glyph of (argsArray[at] as [({ unicode: string } | number)[]])[0]) {
      // A number moves the pen, by thousandths of the type's size.
      if (typeof glyph === "number" ? glyph < -150 : !ARABIC_GLYPH.test(glyph.unicode)) endWord(word);
      else if (typeof glyph !== "number") word.push(glyph.unicode);
    }
    endWord(word);
  });
  return spellings;
}

/** PDF.js reverses right-to-left text letter by letter, which turns round the letters within a ligature such as لا. */
export async function repairLigatures(page: PDFPageProxy, items: TextItem[]): Promise<void> {
  const arabic = items.filter((item) => item.dir === "rtl" && item.str.search(ARABIC_WORD) >= 0);
  if (arabic.length === 0) return;
  const spellings = await misspellings(page);
  for (const item of arabic) item.str = item.str.replace(ARABIC_WORD, (word) => spellings.get(word) ?? word);
}
