import type { Block, Document } from "../document.js";
import { withoutBlobs } from "../structure/clean.js";
import { columnsOf, endsSentence, startsItem, startsUnspaced, unwrap } from "../structure/wrap.js";

const WRAP_COLUMNS = { min: 36, max: 140 };
const MAX_TITLE_COLUMNS = 200;

const indentOf = (line: string): number => line.length - line.trimStart().length;

/** Whether the first word of `next` had no room left on `line`. */
function isFull(line: string, next: string, width: number): boolean {
  const word = startsUnspaced(next.trimStart()) ? 2 : next.trim().split(" ", 1)[0]!.length;
  return columnsOf(line) + 1 + word > width * 0.85;
}

/** The column at which the lines were wrapped, if they were: most reach it, and stop in mid-sentence. */
function wrapWidth(lines: string[]): number | undefined {
  const followed = lines.filter((line, at) => line && lines[at + 1]);
  const widths = followed.map(columnsOf).sort((a, b) => a - b);
  const width = widths[Math.floor(widths.length * 0.9)] ?? 0;
  if (width < WRAP_COLUMNS.min || width > WRAP_COLUMNS.max) return undefined;
  const full = followed.filter((line) => columnsOf(line) > width * 0.8);
  const broken = full.filter((line) => !endsSentence(line));
  // Lines of a log or a list are alike too, but each starts with a digit, a mark or a capital.
  const continuations = lines.filter(
    (line, at) => lines[at - 1] && /^\s*[\p{Ll}\p{Lo}]/u.test(line) && !line.includes("\t"),
  );
  const isWrapped = broken.length * 2 > full.length && continuations.length * 2 >= broken.length;
  return isWrapped && full.length * 3 > followed.length ? width : undefined;
}

function continues(line: string, next: string, width: number | undefined): boolean {
  if (!width || !line || startsItem(next.trimStart())) return false;
  const opensParagraph = indentOf(next) > indentOf(line) && !startsItem(line.trimStart());
  return !opensParagraph && columnsOf(line) < width * 1.5 && isFull(line, next, width);
}

/** Paragraphs of text that is either wrapped at a fixed width or has a line for each. No word is changed. */
export function plainBlocks(text: string): Block[] {
  const lines = withoutBlobs(text)
    .split(/[\n\f]/)
    .map((line) => line.trimEnd());
  const width = wrapWidth(lines);
  const paragraphs: string[][] = [];
  lines.forEach((line, at) => {
    if (!line) return;
    if (continues(lines[at - 1] ?? "", line, width)) paragraphs.at(-1)!.push(line.trimStart());
    else paragraphs.push([line.trimStart()]);
  });
  return paragraphs.map((parts) => ({ kind: "paragraph", text: unwrap(parts) }));
}

export function readPlain(text: string): Document {
  const [first = "", second, third] = text
    .trimStart()
    .split("\n", 3)
    .map((line) => line.trim());
  const standsAlone = third !== undefined && /^[=-]*$/.test(second!);
  const isTitle = standsAlone && columnsOf(first) <= MAX_TITLE_COLUMNS && !/[.,;:。，；：]$/.test(first);
  return { title: isTitle ? first : undefined, blocks: plainBlocks(text) };
}
