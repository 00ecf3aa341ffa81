import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { Document } from "../documents/document.js";
import type { Chunk } from "./passage.js";

/** A document's structure as deflated JSON, which points into its passages' text instead of repeating it. */
export interface PackedDocument {
  bytes: Uint8Array;
  text: string;
}

/** How far from the block before it a block's text is sought. What is not found is stored as it is. */
const REACH = 2000;
const SHORTEST_POINTED_TO = 16;

export function packDocument(document: Document, passages: Chunk[]): Uint8Array {
  const joined = passages.map(({ joint, body }) => joint + body).join("");
  // SQLite would give such a text back changed.
  const text = joined.isWellFormed() && !joined.includes("\0") ? joined : "";
  let end = 0;
  const json = JSON.stringify(document, (key, value: unknown) => {
    if (key !== "text" || typeof value !== "string") return value;
    const find = (from: number) => {
      const at = text.slice(from, end + value.length + REACH).indexOf(value);
      return at < 0 ? undefined : from + at;
    };
    const start = find(end) ?? find(Math.max(0, end - REACH));
    if (start === undefined) return value;
    end = start + value.length;
    return value.length < SHORTEST_POINTED_TO ? value : [start, value.length];
  });
  return deflateRawSync(json, { level: 3 });
}

export const unpackDocument = ({ bytes, text }: PackedDocument): Document =>
  JSON.parse(inflateRawSync(bytes).toString(), (key, value: unknown) => {
    if (key !== "text" || !Array.isArray(value)) return value;
    const [start, length] = value as [number, number];
    return text.slice(start, start + length);
  }) as Document;
