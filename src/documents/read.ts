import { messageOf } from "../base/errors.js";
import { type Document, ReadError, type ReadOptions } from "./document.js";
import { checkSize, MAX_FILE_BYTES } from "./limits.js";
import { realTitle } from "./structure/metadata.js";
import { adoptCaptions } from "./structure/table.js";
import { decodeText } from "./text/decode.js";

async function readFormat(bytes: Uint8Array, options: ReadOptions): Promise<Document> {
  if (Buffer.from(bytes.subarray(0, 5)).toString() === "%PDF-")
    return (await import("./pdf/pdf.js")).readPdf(bytes, options);
  const text = await decodeText(bytes);
  if (/\.(md|markdown)$/i.test(options.name)) return (await import("./text/markdown.js")).readMarkdown(text);
  return (await import("./text/plain.js")).readPlain(text);
}

/** Reads a file's bytes. Throws a `ReadError` for every file that cannot be read. */
export async function readDocument(bytes: Uint8Array, options: ReadOptions): Promise<Document> {
  checkSize(bytes.length, MAX_FILE_BYTES, "data");
  try {
    const document = await readFormat(bytes, options);
    const blocks = adoptCaptions(document.blocks.filter((block) => block.kind === "table" || block.text));
    const title = document.title ?? realTitle(blocks.find((block) => block.kind === "heading")?.text);
    return { ...document, title, blocks };
  } catch (error) {
    if (error instanceof ReadError) throw error;
    throw new ReadError("failed", `The file is damaged or incomplete (${messageOf(error)}).`);
  }
}
