import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";

/** The copy of PDF.js that pdf-parse uses. */
export const PDFJS_FOLDER = dirname(
  createRequire(createRequire(import.meta.url).resolve("pdf-parse")).resolve("pdfjs-dist/package.json"),
);

const importPdfjs = (file: string): Promise<unknown> =>
  import(pathToFileURL(join(PDFJS_FOLDER, "legacy/build", file)).href);

/** Gives a function that puts a property back as it is now. */
function remember(owner: object, name: string): () => void {
  const property = Object.getOwnPropertyDescriptor(owner, name);
  return () => property && Object.defineProperty(owner, name, property);
}

async function load() {
  // PDF.js swaps these for versions several times slower, in the whole process, to mend cases that it never meets.
  const restores = [remember(Array.prototype, "push"), remember(JSON, "parse"), remember(JSON, "stringify")];
  // By `process.type` it takes Electron's utility process for a browser, and then misses `DOMMatrix`.
  restores.push(remember(process, "type"));
  Reflect.deleteProperty(process, "type");
  try {
    const { OPS } = (await importPdfjs("pdf.mjs")) as typeof import("pdfjs-dist");
    await importPdfjs("pdf.worker.mjs");
    return { ...(await import("pdf-parse")), OPS };
  } finally {
    for (const restore of restores) restore();
  }
}

/** `OPS` holds the codes of PDF.js's drawing operations. */
export const { PDFParse, PasswordException, OPS } = await load();
