// Runs in a process of its own, so that a file which hangs or crashes its parser fails alone.
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { messageOf } from "../base/errors.js";
import { onDisk } from "../base/paths.js";
import { reportAlive } from "../base/processes/serve.js";
import { languageOf } from "../base/text/language.js";
import { type Document, ReadError, type ReadFailure, type ReadOptions } from "../documents/document.js";
import { readDocument } from "../documents/read.js";
import { type PackedDocument, unpackDocument } from "../store/packed-document.js";
import { type PreparedContent, prepareContent } from "../store/prepared-content.js";
import { chunkDocument, type Chunking, chunkingName } from "./chunk.js";
import { contentHash } from "./content-hash.js";

export type Reading =
  { hash: Uint8Array; content: PreparedContent } | { status: ReadFailure; reason: string };

/** Throws only where the file cannot be opened. What is wrong with its content is a result. */
export async function read(
  path: string,
  chunking: Chunking,
  options: Pick<ReadOptions, "password" | "ocr">,
): Promise<Reading> {
  const bytes = await readFile(onDisk(path));
  const hash = await contentHash(path, [bytes]);
  try {
    const document = await readDocument(bytes, { ...options, name: basename(path), onProgress: reportAlive });
    // OCR has one try: what it leaves must not wait for ever.
    if (options.ocr) delete document.needsOcr;
    return { hash, content: prepare(document, chunking) };
  } catch (error) {
    return { status: error instanceof ReadError ? error.status : "failed", reason: messageOf(error) };
  }
}

/** Shows that a worker can run at all. */
export const ping = (): true => true;

/** Cuts a stored document afresh, which needs neither its file nor its password. */
export const rechunk = (packed: PackedDocument, chunking: Chunking): PreparedContent =>
  prepare(unpackDocument(packed), chunking);

function prepare(document: Document, chunking: Chunking): PreparedContent {
  const sections = chunkDocument(document, chunking);
  const chunks = sections.flat();
  const sample = [1, 2, 3, 4, 5].map((sixth) =>
    chunks[Math.floor((chunks.length * sixth) / 6)]?.body.slice(0, 300),
  );
  return prepareContent(document, sections, {
    language: languageOf([...new Set(sample)].join(" ")),
    chunking: chunkingName(chunking),
  });
}
