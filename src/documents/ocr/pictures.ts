import { type Canvas, createCanvas, type Image, ImageData, loadImage } from "@napi-rs/canvas";
import { imageSize } from "image-size";
import UTIF from "utif2";
import { checkLimit, MAX_IMAGE_PIXELS, MAX_PAGES } from "../limits.js";
import { scaleFor } from "./canvas.js";

/** Small pictures read better enlarged, up to this. */
const MAX_SCALE = 2;

/** On white, since transparent pixels would read as black. */
function prepare(image: Image | Canvas): Canvas {
  const scale = scaleFor(image.width, image.height, MAX_SCALE);
  const canvas = createCanvas(Math.ceil(image.width * scale), Math.ceil(image.height * scale));
  const context = canvas.getContext("2d");
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = "high";
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas;
}

function decodeTiffPage(file: Buffer, page: UTIF.IFD): Canvas {
  const [width = 0, height = 0] = ["t256", "t257"].map((tag) => Number(page[tag]));
  checkLimit(width * height, MAX_IMAGE_PIXELS, "pixels");
  // Decoding into a copy lets each page's pixels go once it is read.
  const decoded = { ...page };
  UTIF.decodeImage(file, decoded);
  const canvas = createCanvas(width, height);
  canvas
    .getContext("2d")
    .putImageData(new ImageData(new Uint8ClampedArray(UTIF.toRGBA8(decoded)), width, height), 0, 0);
  return canvas;
}

/** For each page of a picture file, a function that draws it for OCR. Only TIFF has more than one. */
export function picturesOf(bytes: Uint8Array): (() => Canvas | Promise<Canvas>)[] {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (/^(II|MM)/.test(file.toString("latin1", 0, 2))) {
    const pages = UTIF.decode(file);
    checkLimit(pages.length, MAX_PAGES, "pages");
    return pages.map((page) => () => prepare(decodeTiffPage(file, page)));
  }
  const { width, height } = imageSize(file);
  checkLimit(width * height, MAX_IMAGE_PIXELS, "pixels");
  return [async () => prepare(await loadImage(file))];
}
