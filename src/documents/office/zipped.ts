import { type Document, lockedError, ReadError, type ReadInner, type ReadOptions } from "../document.js";
import { findAll } from "../structure/markup.js";
import { Archive } from "./archive.js";

const EMBEDDED_CONTENT = /(media|pictures)\/.*\.(png|jpe?g|bmp|tiff?)$|^word\/[^/]*\.(mht|html?|rtf)$/;

async function readOwnText(archive: Archive, bytes: Uint8Array, options: ReadOptions): Promise<Document> {
  const readWorkbook = async () => (await import("../sheets/workbook.js")).readWorkbook(bytes, options);
  if (archive.has("xl/workbook.xml") || archive.has("xl/workbook.bin")) return readWorkbook();
  if (archive.has("META-INF/container.xml"))
    return (await import("../web/epub.js")).readEpub(archive, options);

  if (archive.has("content.xml") && archive.has("mimetype")) {
    if (findAll(archive.optionalXml("META-INF/manifest.xml"), "encryption-data").length) throw lockedError();
    if (Buffer.from(archive.bytes("mimetype")).includes("spreadsheet")) return readWorkbook();
    return (await import("./open-document.js")).readOpenDocument(archive);
  }
  if (archive.has("encrypted-package")) throw lockedError();

  const main =
    archive.has("_rels/.rels") && archive.relations("").find(({ type }) => type === "officeDocument")?.path;
  if (main && main.startsWith("word/")) return (await import("./docx.js")).readDocx(archive, main);
  if (main && main.startsWith("ppt/")) return (await import("./pptx.js")).readPptx(archive, main, options);
  throw new ReadError(
    "unsupported",
    "This is an archive, or a format that Lectern cannot read. Unpack it, or export it as PDF.",
  );
}

/** Reads whichever format a ZIP file turns out to hold. One with no text of its own wraps scans or a web page. */
export async function readZipped(
  bytes: Uint8Array,
  options: ReadOptions,
  readInner: ReadInner,
): Promise<Document> {
  const archive = new Archive(bytes);
  const document = await readOwnText(archive, bytes, options);
  if (document.blocks.length) return document;
  const inner: Document[] = [];
  for (const path of archive.paths().filter((path) => EMBEDDED_CONTENT.test(path)))
    inner.push(await readInner(archive.bytes(path), path));
  return {
    ...document,
    blocks: inner.flatMap(({ blocks }) => blocks),
    ...(inner.some(({ needsOcr }) => needsOcr) && { needsOcr: true }),
  };
}
