import { type Canvas, createCanvas } from "@napi-rs/canvas";
import type { PDFPageProxy } from "pdfjs-dist";
import type { Page } from "../layout/fragment.js";
import { scaleFor } from "../ocr/canvas.js";
import { fragmentsOf } from "../ocr/fragments.js";
import type { Recognizer } from "../ocr/recognizer.js";

export async function drawPage(page: PDFPageProxy): Promise<Canvas> {
  const { width, height } = page.getViewport({ scale: 1 });
  const viewport = page.getViewport({ scale: scaleFor(width, height, Infinity) });
  const canvas = createCanvas(Math.ceil(viewport.width), Math.ceil(viewport.height));
  // PDF.js declares a browser's canvas.
  await page.render({ canvas: canvas as never, viewport }).promise;
  return canvas;
}

/** A page as OCR reads it. What OCR missed of its text layer is kept beside that. */
export async function recognizePage(
  source: PDFPageProxy,
  layer: Page,
  recognizer: Recognizer,
): Promise<Page> {
  const fragments = fragmentsOf(await recognizer.read(await drawPage(source)));
  if (fragments.length === 0) return layer;
  const unspaced = (text: string) => text.replaceAll(" ", "");
  const seen = unspaced(fragments.map((fragment) => fragment.text).join(""));
  const missed = [layer.fragments, ...layer.turned].map((group) =>
    group.filter(({ text }) => !seen.includes(unspaced(text))),
  );
  return { number: layer.number, fragments, turned: missed };
}
