import type { Block, Table } from "../document.js";
import { isUnitLine, MAX_CAPTION_LENGTH } from "./table.js";

const MAX_CAPTION_LINES = 3;
const CAPTION = /^((table|exhibit|schedule) [A-Z]?[\d.]+\b|表\s*[\d一二三四五六七八九十]+)/i;

/** Moves the caption and the unit line that stand just above a table into its head. */
function adoptCaptions(blocks: Block[]): Block[] {
  const result: Block[] = [];
  for (const block of blocks) {
    for (let taken = 0; block.kind === "table" && taken < MAX_CAPTION_LINES; taken++) {
      const above = result.at(-1);
      if (above?.kind !== "paragraph" || above.page !== block.page || above.slide !== block.slide) break;
      const isCaption = above.text.length <= MAX_CAPTION_LENGTH && CAPTION.test(above.text);
      const isOwn = isCaption || isUnitLine(above.text);
      // A longer introduction stays where it is, and lends only its closing "(in millions):".
      const units =
        /\([^()]*\)(?=[:.]?$)/.exec(above.text.slice(-MAX_CAPTION_LENGTH))?.filter(isUnitLine) ?? [];
      block.head.unshift(...(isOwn ? [above.text] : units));
      if (isOwn) result.pop();
      if (isCaption || !isOwn) break;
    }
    result.push(block);
  }
  return result;
}

const widthOf = ({ rows }: Table): number =>
  rows.reduce((widest, { text }) => Math.max(widest, text.split("|").length), 0);

/** Gives each table the caption and unit line above it or, if it goes on from the page before, that part's head. */
export function completeHeads(source: Block[]): Block[] {
  const blocks = adoptCaptions(source);
  blocks.forEach((block, at) => {
    const before = blocks[at - 1];
    if (block.kind !== "table" || before?.kind !== "table" || block.head.length || block.page === before.page)
      return;
    if (widthOf(block) === widthOf(before)) block.head = [...before.head];
  });
  return blocks;
}
