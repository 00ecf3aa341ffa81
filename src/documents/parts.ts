import { type Document, linesOfBlock } from "./document.js";

/** A page, slide or sheet as text. A document that has none of these is one part. */
export interface Part {
  page: number | null;
  slide?: number;
  sheet?: string;
  text: string;
}

export function partsOf({ blocks }: Document): Part[] {
  const parts: Part[] = [];
  for (const block of blocks) {
    const { page = null, slide, sheet } = block;
    const text = linesOfBlock(block).join("\n");
    const last = parts.at(-1);
    if (last?.page === page && last.slide === slide && last.sheet === sheet) last.text += `\n\n${text}`;
    else parts.push({ page, slide, sheet, text });
  }
  return parts;
}
