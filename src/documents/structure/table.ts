import type { Block, Table } from "../document.js";
import { flatten } from "./blocks.js";

export interface Row {
  cells: string[];
  number?: number;
}

const MAX_ROWS_TO_HEADER = 30;
const MAX_TITLE_ROWS = 6;
const MAX_HEADER_ROWS = 3;
export const MAX_CAPTION_LENGTH = 200;
/** A table with a longer cell only lays out the page. */
export const MAX_CELL_LENGTH = 2000;

const UNIT_LINE =
  /\b(in|of) (thousands|millions|billions|lakhs?|crores?)\b|[$€£¥]\s?(['’]?000s?|m|mn|bn|millions?)\)|[单單]位\s*[:：]|[币幣][种種]\s*[:：]/i;

export const isUnitLine = (text: string): boolean =>
  text.length <= MAX_CAPTION_LENGTH && UNIT_LINE.test(text);

/** An amount, such as "$ (1,204.5)" or "16%". A year is not one: years name columns. */
export const isAmount = (cell: string): boolean =>
  /^[-−–+±($€£¥\s]*\.?\d[\d.,^\s]*[%)*\s]*$/.test(cell) && !/^(19|20)\d\d$/.test(cell);

const filled = (row: Row): string[] => row.cells.filter(Boolean);

/** Empty cells stay, so that each value is under its header. */
const lineOf = (row: Row): string =>
  row.cells
    .slice(0, row.cells.findLastIndex(Boolean) + 1)
    .join(" | ")
    .trim();

/** Whether a row has amounts just where the next has. Rising ones, such as months or rates, may name columns. */
function isData({ cells }: Row, next: Row | undefined): boolean {
  const amounts = cells.filter(isAmount).map(parseFloat);
  const isScale = amounts.length > 2 && amounts.every((amount, at) => at === 0 || amount > amounts[at - 1]!);
  return (
    amounts.length > 0 &&
    !isScale &&
    cells.every((cell, at) => isAmount(cell) === isAmount(next?.cells[at] ?? ""))
  );
}

/** Whether a row of words adds to the header above it: it fills the gaps of cells that span, or gives units. */
function extendsHeader(above: Row, row: Row, next: Row): boolean {
  if (row.cells.some(isAmount)) return false;
  const hasOwnLabel = row.cells[0] && row.cells[0] !== above.cells[0];
  const fillsGaps =
    !hasOwnLabel &&
    filled(row).length > 1 &&
    row.cells.some((cell, at) => at > 0 && cell && !above.cells[at]);
  const givesUnits = row.cells.every((cell, at) => !cell || (at > 0 && isAmount(next.cells[at] ?? "")));
  return fillsGaps || givesUnits || (filled(row).length === 1 && isUnitLine(lineOf(row)));
}

/** How many rows at the top are titles, notes, unit lines and headers. The header is the first that is about full. */
function countHead(rows: Row[]): number {
  const top = rows.slice(0, MAX_ROWS_TO_HEADER);
  const width = Math.max(...top.map((row) => filled(row).length));
  const isNote = (cells: string[]) =>
    cells.length < 2 || cells.length <= width / 2 || (cells.length < width && cells.some(isUnitLine));
  const header = top.findIndex((row) => !isNote(filled(row)));
  if (header < 0) return 0;
  if (isData(rows[header]!, rows[header + 1])) return header;
  // Notes can be wide too. The header then shows itself by being fuller, and by the amounts under it.
  const data = top.findIndex((row, at) => at > header && row.cells.some(isAmount));
  if (
    data > 0 &&
    filled(top[data - 1]!).length > Math.max(...top.slice(0, data - 1).map((row) => filled(row).length))
  )
    return data;
  let end = header + 1;
  while (
    end - header < MAX_HEADER_ROWS &&
    rows[end + 1] &&
    extendsHeader(rows[end - 1]!, rows[end]!, rows[end + 1]!)
  )
    end++;
  return end;
}

/** Makes a table of a grid. `headCount` is given where the file marks its header rows. */
export function tableOf(grid: Row[], headCount?: number): Table[] {
  const all = grid
    .map((row) => ({ ...row, cells: row.cells.map((cell) => cell.replace(/\s+/g, " ").trim()) }))
    .filter((row) => row.cells.some(Boolean));
  if (all.length === 0) return [];
  const margin = all.reduce((least, row) => Math.min(least, row.cells.findIndex(Boolean)), Infinity);
  if (margin > 0) for (const row of all) row.cells.splice(0, margin);

  const wanted = headCount ?? countHead(all);
  const end = wanted < all.length ? wanted : 0;
  // Long notes above the header are kept, but not repeated in every passage.
  const start = Math.max(
    end - MAX_TITLE_ROWS - MAX_HEADER_ROWS,
    all
      .slice(0, end)
      .findLastIndex((row) => filled(row).length === 1 && lineOf(row).length > MAX_CAPTION_LENGTH) + 1,
  );
  const table = (head: Row[], rows: Row[]): Table => ({
    kind: "table",
    head: head.map((row, at) =>
      filled(row).length === 1 && (at < head.length - 1 || isUnitLine(lineOf(row)))
        ? filled(row)[0]!
        : lineOf(row),
    ),
    rows: rows.map((row) => ({ text: lineOf(row), ...(row.number && { number: row.number }) })),
  });
  const main = table(all.slice(start, end), all.slice(end));
  return start > 0 ? [table([], all.slice(0, start)), main] : [main];
}

/** A table of rows of cells of blocks, or just those blocks if the table only lays out the page. */
export function gridBlocks(grid: Block[][][], headCount?: number): Block[] {
  const rows = grid.map((row) => ({ cells: row.map(flatten) }));
  const isLayout =
    rows.every(({ cells }) => cells.length < 2) ||
    rows.some(({ cells }) => cells.some((cell) => cell.length > MAX_CELL_LENGTH));
  // A cell that spans rows is the same in each.
  return isLayout ? [...new Set(grid.flat())].flat() : tableOf(rows, headCount);
}
