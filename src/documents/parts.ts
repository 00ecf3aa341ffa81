import type { Block, Document } from "./document.js";

/** A page, slide or sheet as text. A document that has none of these is one part. */
export interface Part {
  page: number | null;
  slide?: number;
  sheet?: string;
  text: string;
}

const textOfBlock = (block: Block) =>
  block.kind === "table" ? [...block.head, ...block.rows.map((row) => row.text)].join("\n") : block.text;

export function partsOf({ blocks }: Document): Part[] {
  const parts: Part[] = [];
  for (const block of blocks) {
    const { page = null, slide, sheet } = block;
    const last = parts.at(-1);
    if (last?.page === page && last.slide === slide && last.sheet === sheet)
      last.text += `\n\n${textOfBlock(block)}`;
    else parts.push({ page, slide, sheet, text: textOfBlock(block) });
  }
  return parts;
}
