import { readFileSync } from "node:fs";
import UTIF from "utif2";
import { expect, test } from "vitest";
import { turn } from "../../src/documents/ocr/canvas.js";
import { readWordBoxes } from "../../src/documents/ocr/word-boxes.js";
import { withPdf } from "../../src/documents/pdf/open.js";
import { drawPage } from "../../src/documents/pdf/page-ocr.js";
import { docx } from "../fixtures/office.js";
import { lines, pdf, text } from "../fixtures/pdf.js";
import { read, readLines } from "./reading.js";

const WORDS = [
  "Ferries leave the harbour at seven in the",
  "morning and call at both of the islands on",
  "their way north to the lighthouse.",
];
const picture = await withPdf(pdf([lines(WORDS, 72, 100)]), undefined, async (file) =>
  drawPage(await file.getPage(1)),
);
const scan = { jpeg: picture.toBuffer("image/jpeg"), width: picture.width, height: picture.height };
const ocr = { ocr: true };

test("a scanned page waits for OCR, while the pages with text are read at once", async () => {
  const file = pdf([[text("A typed cover.", 72, 100)], { scan }]);
  const cover = { kind: "paragraph", text: "A typed cover.", page: 1 };
  expect(await read(file, "a.pdf")).toMatchObject({ blocks: [cover], needsOcr: true });
  const scanned = await read(file, "a.pdf", ocr);
  expect(scanned.blocks).toEqual([cover, { kind: "paragraph", text: WORDS.join(" "), page: 2 }]);
  expect(scanned.needsOcr).toBeUndefined();
});

test("a scanner's stamp does not pass for the page's text", async () => {
  expect((await read(pdf([{ scan, draw: [text("Scanned 31 January", 72, 770)] }]), "a.pdf")).needsOcr).toBe(
    true,
  );
});

test("a TIFF that is upside down is read", async () => {
  const turned = turn(picture, 180);
  const tiff = UTIF.encodeImage(turned.data(), turned.width, turned.height);
  expect(await readLines(tiff, "a.tif", ocr)).toEqual([WORDS.join(" ")]);
});

test("a Word file that holds only a scan is read by OCR", async () => {
  const file = docx("<w:p/>", {}, { "word/media/image1.jpeg": scan.jpeg });
  expect(await read(file, "a.docx")).toMatchObject({ blocks: [], needsOcr: true });
  expect(await readLines(file, "a.docx", ocr)).toEqual([WORDS.join(" ")]);
});

test.each([
  ["simplified", ["租赁期限为三年", "由出租人负担"]],
  ["traditional", ["租賃期間為三年", "由出租人負擔"]],
  ["bilingual", ["Revenue rose by twelve percent", "营业收入同比增长"]],
])("%s Chinese is read in its own characters", async (name, phrases) => {
  const file = readFileSync(new URL(`../fixtures/${name}.webp`, import.meta.url));
  const found = (await readLines(file, "a.webp", ocr)).join("\n");
  for (const phrase of phrases) expect(found).toContain(phrase);
});

test("a picture without words gives none", async () => {
  const shapes = Array.from(
    { length: 60 },
    (_, at) => `${(at % 7) / 7} g ${(at * 97) % 560} ${(at * 61) % 740} ${20 + (at % 50)} 35 re f`,
  );
  const drawing = await withPdf(pdf([shapes]), undefined, async (file) => drawPage(await file.getPage(1)));
  expect(await readLines(drawing.toBuffer("image/jpeg"), "a.jpg", ocr)).toEqual([]);
});

test("word boxes lie where a viewer shows the words of a sideways page", async () => {
  const boxes = await readWordBoxes(pdf([{ scan, rotate: 90 }]), 1);
  expect(boxes.map((box) => box.text).join(" ")).toBe(WORDS.join(" "));
  expect(boxes[0].top).toBeCloseTo(72 / 612, 2);
  expect(boxes[0].left).toBeCloseTo(1 - 100 / 792, 2);
});
