import type Tesseract from "tesseract.js";
import { type Fragment, median, merge } from "../layout/fragment.js";
import type { Reading } from "./recognizer.js";

/** Pixels to points, roughly, so that scanned pages and others of one file compare. */
const SCALE = 0.35;
/** In units of the type's size. */
const MAX_WORD_GAP = 1.5;

/** A line's words. Tesseract's words in Chinese are arbitrary, so only its text tells where spaces are. */
function wordsOf(line: Tesseract.Line, size: number): (Fragment & { isSpaced: boolean })[] {
  let end = 0;
  return line.words.map(({ text, bbox }) => {
    const isSpaced = line.text[end] === " ";
    end = line.text.indexOf(text, end) + text.length;
    const y = ((line.baseline.y0 + line.baseline.y1) / 2) * SCALE;
    return { text, isSpaced, left: bbox.x0 * SCALE, right: bbox.x1 * SCALE, y, size, font: "scan", order: 0 };
  });
}

/** A reading in the form of a PDF's text layer, so that both are laid out alike. */
export function fragmentsOf({ lines }: Reading): Fragment[] {
  const heightOf = (line: Tesseract.Line) => line.rowAttributes.rowHeight * SCALE;
  const usual = median(lines.map(heightOf));
  return lines
    .flatMap((line) => {
      // Measured heights waver within one size of type.
      const size = heightOf(line) > usual * 1.4 ? heightOf(line) : usual;
      const groups: ReturnType<typeof wordsOf>[] = [];
      for (const word of wordsOf(line, size)) {
        const last = groups.at(-1)?.at(-1);
        if (last && (!word.isSpaced || word.left - last.right < MAX_WORD_GAP * size))
          groups.at(-1)!.push(word);
        else groups.push([word]);
      }
      return groups.map((words) => {
        const text = words.map((word) => (word.isSpaced ? " " : "") + word.text).join("");
        return { ...merge(words), text: text.trim().replace(/(?<=\p{sc=Han}) (?=\p{sc=Han})/gu, "") };
      });
    })
    .map((fragment, order) => ({ ...fragment, order }));
}
