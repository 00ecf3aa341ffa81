import { messageOf } from "../base/errors.js";
import { type Block, type Document, ReadError, type ReadInner, type ReadOptions } from "./document.js";
import { checkLimit, checkSize, MAX_ATTACHMENT_DEPTH, MAX_FILE_BYTES } from "./limits.js";
import { signatureOf } from "./signature.js";
import { cleanBlocks } from "./structure/clean.js";
import { realTitle } from "./structure/metadata.js";
import { completeHeads } from "./structure/table-heads.js";
import { readTextual } from "./text/textual.js";

/** Each reader is imported on first use, so that a text file loads no PDF or Office library. */
async function readFormat(bytes: Uint8Array, options: ReadOptions, depth: number): Promise<Document> {
  const readInner: ReadInner = (inner, name) => readNested(inner, { ...options, name }, depth + 1);
  switch (signatureOf(bytes)) {
    case "pdf":
      return (await import("./pdf/pdf.js")).readPdf(bytes, options);
    case "zip":
      return (await import("./office/zipped.js")).readZipped(bytes, options, readInner);
    case "compound":
      return (await import("./office/compound.js")).readCompound(bytes, options);
    case "rtf":
      return (await import("./office/rtf.js")).readRtf(bytes);
    case "image":
      return options.ocr
        ? (await import("./ocr/image.js")).readImage(bytes, options)
        : { blocks: [], needsOcr: true };
    case "unsupported-image":
      throw new ReadError(
        "unsupported",
        "Lectern cannot read this type of picture. Save it as JPEG, PNG or PDF.",
      );
    case undefined:
      return readTextual(bytes, options, readInner);
  }
}

/** A heading further down, or a sheet's name, names only its own part. */
const openingHeading = (blocks: Block[]): string | undefined =>
  blocks
    .slice(0, 5)
    .filter((block) => block.kind === "heading")
    .find((heading) => !heading.sheet)?.text;

async function readNested(bytes: Uint8Array, options: ReadOptions, depth: number): Promise<Document> {
  checkSize(bytes.length, MAX_FILE_BYTES, "data");
  checkLimit(depth, MAX_ATTACHMENT_DEPTH, "or more levels of attachments");
  try {
    const document = await readFormat(bytes, options, depth);
    const blocks = completeHeads(cleanBlocks(document.blocks));
    return { ...document, title: document.title ?? realTitle(openingHeading(blocks)), blocks };
  } catch (error) {
    if (error instanceof ReadError) throw error;
    throw new ReadError(
      "failed",
      `The file is damaged or incomplete: ${messageOf(error).replace(/\.$/, "")}.`,
    );
  }
}

/** Reads a file's bytes. Throws a `ReadError` for every file that cannot be read. */
export const readDocument = (bytes: Uint8Array, options: ReadOptions): Promise<Document> =>
  readNested(bytes, options, 0);
