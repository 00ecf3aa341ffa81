import type { Block } from "../document.js";

/** Control codes, soft hyphens, zero-width spaces and the private characters of icon fonts. */
const INVISIBLE = /[^\P{Cc}\t\n]|[\u00ad\u200b\ufeff\ue000-\uf8ff]/gu;
const BASE64_RUN = /(?:data:[\w/+.;=-]{1,80},)?(?<![\w+/])[A-Za-z0-9+/]{60}[A-Za-z0-9+/\n]*={0,2}/g;
const MIN_BLOB_LENGTH = 200;

/** Encoded data mixes both cases and digits, as a gene's sequence, a long number or a path does not. */
function withoutBlob(run: string): string {
  // A short last line may be a word that follows the data.
  const end = run.endsWith("=") ? run.length : run.search(/\n[^\n]{0,59}(\n|$)|$/);
  const blob = run.slice(0, end);
  const isBlob =
    run.startsWith("data:") ||
    (end >= MIN_BLOB_LENGTH && [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(blob)));
  return isBlob ? run.slice(end) : run;
}

export const withoutBlobs = (text: string): string => text.replace(BASE64_RUN, withoutBlob);

const clean = (text: string): string => withoutBlobs(text).replace(INVISIBLE, "");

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
