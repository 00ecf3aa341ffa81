import type { Canvas } from "@napi-rs/canvas";
import { signatureOf } from "../signature.js";
import { picturesOf } from "./pictures.js";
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

async function draw(bytes: Uint8Array, page: number, password: string | undefined): Promise<Canvas> {
  if (signatureOf(bytes) === "pdf") {
    const [{ withPdf }, { drawPage }] = await Promise.all([
      import("../pdf/open.js"),
      import("../pdf/page-ocr.js"),
    ]);
    return withPdf(bytes, password, async (pdf) => drawPage(await pdf.getPage(page)));
  }
  const picture = picturesOf(bytes)[page - 1];
  if (!picture) throw new RangeError(`The picture has no page ${page}.`);
  return picture();
}

/** The words that OCR finds on one page of a PDF or a picture, in reading order, for highlighting a quotation. */
export async function readWordBoxes(bytes: Uint8Array, page: number, password?: string): Promise<WordBox[]> {
  const recognizer = new Recognizer();
  try {
    return boxesOf(await recognizer.read(await draw(bytes, page, password)));
  } finally {
    await recognizer.close();
  }
}
