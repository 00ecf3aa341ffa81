import { stripVTControlCharacters } from "node:util";
import type { Block } from "../document.js";

/** Control codes, soft hyphens, zero-width spaces and the private characters of icon fonts. */
const INVISIBLE = /[^\P{Cc}\t\n]|[\u00ad\u200b\ufeff\ue000-\uf8ff]/gu;
const BASE64_RUN =
  /(?:data:[\w/+.;=-]{1,80},)?(?<![\w+/])[A-Za-z0-9+/]{60}[A-Za-z0-9+/]*(?:\n[A-Za-z0-9+/]+)*={0,2}/g;
const MIN_BLOB_LENGTH = 200;

/** Encoded data mixes both cases and digits, as a gene's sequence, a long number or a word does not. */
const isMixed = (text: string): boolean => [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(text));

function withoutBlob(run: string): string {
  const lines = run.split("\n");
  const count = lines.findIndex((line) => !isMixed(line) && line.length < 60 && !line.endsWith("="));
  const blob = lines.slice(0, count < 0 ? undefined : count).join("\n");
  return run.startsWith("data:") || (blob.length >= MIN_BLOB_LENGTH && isMixed(blob))
    ? run.slice(blob.length)
    : run;
}

export const withoutBlobs = (text: string): string => text.replace(BASE64_RUN, withoutBlob);

const clean = (text: string): string =>
  withoutBlobs(text.includes("\x1b") ? stripVTControlCharacters(text) : text).replace(INVISIBLE, "");

/** Removes what nobody reads or searches for, and the blocks that are then empty. */
export function cleanBlocks(blocks: Block[]): Block[] {
  return blocks.flatMap((block): Block[] => {
    if (block.kind === "table") {
      const rows = block.rows.map((row) => ({ ...row, text: clean(row.text) }));
      return [{ ...block, head: block.head.map(clean), rows }];
    }
    const text = block.kind === "code" ? clean(block.text).trimEnd() : clean(block.text).trim();
    return text ? [{ ...block, text }] : [];
  });
}
