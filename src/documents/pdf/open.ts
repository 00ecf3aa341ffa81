import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { PDFDocumentProxy } from "pdfjs-dist";
import { ReadError } from "../document.js";
import { checkLimit, MAX_PAGES } from "../limits.js";

/** The copy of PDF.js that pdf-parse uses. */
const PDFJS = dirname(
  createRequire(createRequire(import.meta.url).resolve("pdf-parse")).resolve("pdfjs-dist/package.json"),
);

/**
 * PDF.js takes Electron's utility process for a browser, and then misses `DOMMatrix` and fetches its data files.
 * It decides once, on loading, by `process.type`.
 */
async function importAsNode() {
  const type = Object.getOwnPropertyDescriptor(process, "type");
  Reflect.deleteProperty(process, "type");
  try {
    return await import("pdf-parse");
  } finally {
    if (type) Object.defineProperty(process, "type", type);
  }
}

const { PDFParse, PasswordException } = await importAsNode();

/** The codes of PDF.js's drawing operations. */
export const { OPS } = (await import(
  pathToFileURL(join(PDFJS, "legacy/build/pdf.mjs")).href
)) as typeof import("pdfjs-dist");

/** Opens a PDF for the time that `use` takes. */
export async function withPdf<T>(
  bytes: Uint8Array,
  password: string | undefined,
  use: (pdf: PDFDocumentProxy) => Promise<T>,
): Promise<T> {
  const parser = new PDFParse({
    // A copy, because PDF.js takes the buffer away from its owner.
    data: new Uint8Array(bytes),
    password,
    // Without the character maps, Chinese in a font that is not embedded is lost.
    cMapUrl: `${join(PDFJS, "cmaps")}/`,
    standardFontDataUrl: `${join(PDFJS, "standard_fonts")}/`,
    wasmUrl: `${join(PDFJS, "wasm")}/`,
    isEvalSupported: false,
  });
  try {
    // pdf-parse's public methods give text without its positions, which columns and tables need.
    const pdf = await (parser["load"] as () => Promise<PDFDocumentProxy>).call(parser);
    checkLimit(pdf.numPages, MAX_PAGES, "pages");
    return await use(pdf);
  } catch (error) {
    if (!(error instanceof PasswordException)) throw error;
    const message = password
      ? "The password does not open this PDF."
      : "This PDF is locked. Give its password.";
    throw new ReadError("needs-password", message);
  } finally {
    await parser.destroy();
  }
}
