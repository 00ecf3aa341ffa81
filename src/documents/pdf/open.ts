import { join } from "node:path";
import type { PDFDocumentProxy } from "pdfjs-dist";
import { ReadError } from "../document.js";
import { checkLimit, MAX_PAGES } from "../limits.js";
import { PasswordException, PDFJS_FOLDER, PDFParse } from "./library.js";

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
    cMapUrl: `${join(PDFJS_FOLDER, "cmaps")}/`,
    standardFontDataUrl: `${join(PDFJS_FOLDER, "standard_fonts")}/`,
    wasmUrl: `${join(PDFJS_FOLDER, "wasm")}/`,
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
