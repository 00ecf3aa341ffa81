import { drawnPage } from "../picture.js";
import { type Reading, Recognizer } from "./recognizer.js";

/** A word and its place, in fractions of the page as a viewer shows it, from its top left corner. */
export interface WordBox {
  text: string;
  left: number;
  top: number;
  right: number;
  bottom: number;
}

function boxesOf({ lines, degrees, width, height }: Reading): WordBox[] {
  return lines
    .flatMap((line) => line.words)
    .map(({ text, bbox }) => {
      let [left, top, right, bottom] = [bbox.x0 / width, bbox.y0 / height, bbox.x1 / width, bbox.y1 / height];
      for (let undone = 0; undone < degrees; undone += 90)
        [left, top, right, bottom] = [top, 1 - right, bottom, 1 - left];
      return { text, left, top, right, bottom };
    });
}

/** The words that OCR finds on one page of a PDF or a picture, in reading order, for highlighting a quotation. */
export async function readWordBoxes(bytes: Uint8Array, page: number, password?: string): Promise<WordBox[]> {
  const recognizer = new Recognizer();
  try {
    return boxesOf(await recognizer.read(await drawnPage(bytes, page, password)));
  } finally {
    await recognizer.close();
  }
}
