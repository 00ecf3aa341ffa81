// Runs in a process of its own, as every parser does.
import { type Canvas, createCanvas } from "@napi-rs/canvas";
import { picturesOf } from "./ocr/pictures.js";
import { signatureOf } from "./signature.js";

/** Enough to read a chart's labels. Vision models shrink anything larger, or take long over it. */
const LONGEST_SIDE = 1400;

/** One page of a PDF or of a picture file. */
export async function drawnPage(bytes: Uint8Array, page: number, password?: string): Promise<Canvas> {
  const signature = signatureOf(bytes);
  const lacking = (pages: number) => new RangeError(`It has no page ${page}: its last is ${pages}.`);
  if (signature === "pdf") {
    const [{ withPdf }, { drawPage }] = await Promise.all([
      import("./pdf/open.js"),
      import("./pdf/page-ocr.js"),
    ]);
    return withPdf(bytes, password, async (pdf) => {
      if (page > pdf.numPages) throw lacking(pdf.numPages);
      return drawPage(await pdf.getPage(page));
    });
  }
  if (signature !== "image") throw new Error("It is not a PNG, JPEG, WebP, GIF, BMP, TIFF or PDF.");
  const pages = picturesOf(bytes);
  if (page > pages.length) throw lacking(pages.length);
  return pages[page - 1]!();
}

/** That page as every vision model takes it: a JPEG in base64, without the file's metadata. */
export async function jpegOf(bytes: Uint8Array, page: number): Promise<string> {
  const drawn = await drawnPage(bytes, page);
  const scale = Math.min(1, LONGEST_SIDE / Math.max(drawn.width, drawn.height));
  const canvas = createCanvas(Math.ceil(drawn.width * scale), Math.ceil(drawn.height * scale));
  const context = canvas.getContext("2d");
  context.imageSmoothingQuality = "high";
  context.drawImage(drawn, 0, 0, canvas.width, canvas.height);
  return canvas.toBuffer("image/jpeg", 85).toString("base64");
}
