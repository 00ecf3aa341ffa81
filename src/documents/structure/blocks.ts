import { type Block, linesOfBlock, type Place } from "../document.js";

/** A paragraph, or a heading if it has a level; nothing for blank text. */
export function textBlock(source: string, level?: number): Block[] {
  const text = source.trim();
  if (!text) return [];
  return [level ? { kind: "heading", level, text: text.replace(/\s+/g, " ") } : { kind: "paragraph", text }];
}

export const placed = (blocks: Block[], place: Place): Block[] =>
  blocks.map((block) => ({ ...block, ...place }));

/** Blocks as one line, to go in a table's cell. */
export const flatten = (blocks: Block[]): string => blocks.flatMap(linesOfBlock).join(" ");
