import { expect } from "vitest";
import { readDocument } from "../../src/documents/read.js";

export const read = (content, name, options) => readDocument(Buffer.from(content), { name, ...options });

/** A document's blocks as lines: "#" marks a heading's level, and "^" a line of a table's head. */
export const linesOf = ({ blocks }) =>
  blocks.flatMap((block) => {
    if (block.kind === "table")
      return [...block.head.map((line) => `^ ${line}`), ...block.rows.map((row) => row.text)];
    return block.kind === "heading" ? `${"#".repeat(block.level)} ${block.text}` : block.text;
  });

export const readLines = async (...input) => linesOf(await read(...input));

export const refusal = (status, message) => ({ status, message: expect.stringMatching(message) });

export const SEEDED = { seed: 20270131, numRuns: 60 };
