import { createHash } from "node:crypto";
import type { Document } from "../documents/document.js";
import { type IndexedWords, indexedWords } from "./keyword-writer.js";
import { packDocument } from "./packed-document.js";
import { type Chunk, type Section, textInContext } from "./passage.js";

/** A document in the form that the store takes. Preparing it is the slow part, so a worker does that. */
export interface PreparedContent extends Pick<Document, "title" | "author" | "date" | "needsOcr"> {
  language: string;
  /** Names the chunk settings that made the sections. */
  chunking: string;
  packed: Uint8Array;
  sections: (Chunk & { hash: Uint8Array; words: IndexedWords })[][];
}

const HASH_BYTES = 12;

export function prepareContent(
  document: Document,
  sections: Section[],
  facts: Pick<PreparedContent, "language" | "chunking">,
): PreparedContent {
  const { title, author, date, needsOcr } = document;
  const hash = (chunk: Chunk) =>
    Uint8Array.from(createHash("sha256").update(textInContext(chunk)).digest().subarray(0, HASH_BYTES));
  return {
    ...facts,
    title,
    author,
    date,
    needsOcr,
    packed: packDocument(document, sections.flat()),
    sections: sections.map((section) =>
      section.map((chunk) => ({ ...chunk, hash: hash(chunk), words: indexedWords(chunk) })),
    ),
  };
}
