import { type Canvas, createCanvas } from "@napi-rs/canvas";
import type Tesseract from "tesseract.js";

/** 200 dots an inch, on an ordinary page. */
const PAGE_WIDTH_PIXELS = 1700;
const MAX_PIXELS = 24_000_000;

/** The scale at which Tesseract reads a picture or a page best. */
export const scaleFor = (width: number, height: number, maxScale: number): number =>
  Math.min(PAGE_WIDTH_PIXELS / Math.min(width, height), Math.sqrt(MAX_PIXELS / (width * height)), maxScale);

export function turn(picture: Canvas, degrees: number): Canvas {
  if (degrees === 0) return picture;
  const { width, height } = picture;
  const turned = degrees % 180 ? createCanvas(height, width) : createCanvas(width, height);
  const context = turned.getContext("2d");
  context.translate(turned.width / 2, turned.height / 2);
  context.rotate((degrees * Math.PI) / 180);
  context.drawImage(picture, -width / 2, -height / 2);
  return turned;
}

/** As a grey PGM file, which takes no time to write or read. */
export function encode(picture: Canvas): Buffer {
  const colours = picture.data();
  const greys = Buffer.allocUnsafe(colours.length / 4);
  for (let at = 0; at < greys.length; at++)
    greys[at] = (colours[at * 4]! + 2 * colours[at * 4 + 1]! + colours[at * 4 + 2]!) >> 2;
  return Buffer.concat([Buffer.from(`P5\n${picture.width} ${picture.height}\n255\n`), greys]);
}

/** A picture that is white outside these boxes. */
export function keepOnly(picture: Canvas, boxes: Tesseract.Bbox[]): Canvas {
  const kept = createCanvas(picture.width, picture.height);
  const context = kept.getContext("2d");
  context.fillStyle = "white";
  context.fillRect(0, 0, kept.width, kept.height);
  for (const { x0, y0, x1, y1 } of boxes) context.rect(x0 - 4, y0 - 4, x1 - x0 + 8, y1 - y0 + 8);
  context.clip();
  context.drawImage(picture, 0, 0);
  return kept;
}
