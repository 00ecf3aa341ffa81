import { type Document, lockedError, ReadError, type ReadOptions } from "../document.js";
import { findAll } from "../structure/markup.js";
import { Archive } from "./archive.js";

/** Reads whichever format a ZIP file turns out to hold. */
export async function readZipped(bytes: Uint8Array, options: ReadOptions): Promise<Document> {
  const archive = new Archive(bytes);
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
