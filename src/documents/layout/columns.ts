import { columnsOf } from "../structure/wrap.js";
import { type Fragment, isRightToLeft, type Line, linesOf, median, share } from "./fragment.js";

const MIN_COLUMN_LINES = 3;
const MIN_PROSE_LINES = 6;
const MAX_DEPTH = 12;

/** Lines `from` up to `to` have nothing across `x`. */
interface Gutter {
  x: number;
  from: number;
  to: number;
}

const cellsOf = (lines: Line[]): Fragment[] => lines.flatMap((line) => line.cells);
const sides = (cells: Fragment[], x: number): [Fragment[], Fragment[]] => [
  cells.filter((cell) => cell.left < x),
  cells.filter((cell) => cell.left >= x),
];

/** Every stretch of lines with a clear strip before an edge at which several fragments start. */
function findGutters(lines: Line[]): Gutter[] {
  const starts = new Map<number, number>();
  for (const { left, text } of cellsOf(lines))
    if (columnsOf(text) > 12) starts.set(Math.floor(left / 3), (starts.get(Math.floor(left / 3)) ?? 0) + 1);
  const gutters: Gutter[] = [];
  for (const [edge, count] of starts) {
    if (count + (starts.get(edge + 1) ?? 0) < MIN_COLUMN_LINES - 1) continue;
    const x = edge * 3 - 1;
    let from = 0;
    for (let to = 0; to <= lines.length; to++) {
      if (lines[to]?.cells.every((cell) => cell.left >= x || cell.right < x)) continue;
      if (to - from >= MIN_COLUMN_LINES) gutters.push({ x, from, to });
      from = to + 1;
    }
  }
  return gutters;
}

/** Lines that are long, reach one edge, and often start in mid-sentence. */
function isProse(cells: Fragment[]): boolean {
  const right = median(cells.map((cell) => cell.right));
  return (
    cells.length >= MIN_PROSE_LINES &&
    share(cells, (cell) => columnsOf(cell.text) >= 24 && Math.abs(cell.right - right) < 4 * cell.size) >
      0.6 &&
    share(cells, (cell) => /^[\p{Ll}\p{Lo}]/u.test(cell.text)) > 0.4
  );
}

/** The part of a stretch in which the file draws all of one side before the other, as it does not in a table. */
function drawnAsColumns(lines: Line[], { x, from, to }: Gutter): Gutter | undefined {
  const [leftTurn, rightTurn] = sides(cellsOf(lines.slice(from, to)), x).map((side) =>
    median(side.map((cell) => cell.order)),
  ) as [number, number];
  const sign = Math.sign(rightTurn - leftTurn);
  const isOutOfTurn = (cell: Fragment) =>
    (cell.left < x ? cell.order - rightTurn : leftTurn - cell.order) * sign > 0;
  let best = { x, from, to: from };
  for (let start = from, end = from; end <= to; end++) {
    if (end < to && !lines[end]!.cells.some(isOutOfTurn)) continue;
    if (end - start > best.to - best.from) best = { x, from: start, to: end };
    start = end + 1;
  }
  const inTurn = cellsOf(lines.slice(best.from, best.to)).sort((a, b) => a.order - b.order);
  const switches = inTurn.filter((cell, at) => at > 0 && cell.left < x !== inTurn[at - 1]!.left < x).length;
  const length = best.to - best.from;
  return length >= MIN_COLUMN_LINES && length * 3 > to - from && switches > 0 && switches <= 1 + length / 12
    ? best
    : undefined;
}

/** The gutter, or the part of it, that divides columns of text rather than the cells of rows. */
function asColumns(lines: Line[], gutter: Gutter): Gutter | undefined {
  const stretch = lines.slice(gutter.from, gutter.to);
  const [left, right] = sides(cellsOf(stretch), gutter.x);
  if (left.length < 2 || right.length < 2) return undefined;
  // Some programs draw a table column by column. Its rows still line up, and its cells are short.
  const isPaired = share(stretch, (line) => line.left < gutter.x && line.right > gutter.x) > 0.8;
  const isShort = (side: Fragment[]) => share(side, (cell) => columnsOf(cell.text) > 20) < 0.1;
  if (isPaired && (isShort(left) || isShort(right))) return undefined;
  const drawn = drawnAsColumns(lines, gutter);
  if (drawn) return drawn;
  const facing = stretch.map((line) => sides(line.cells, gutter.x));
  const isText =
    isProse(facing.flatMap(([left]) => left.slice(-1))) &&
    isProse(facing.flatMap(([, right]) => right.slice(0, 1)));
  return isText ? gutter : undefined;
}

/** Cuts a page into regions that each read from top to bottom, and gives them in reading order. */
export function regionsOf(lines: Line[], depth = 0): Line[][] {
  if (lines.length === 0) return [];
  const [gutter] = (depth < MAX_DEPTH ? findGutters(lines) : [])
    .flatMap((candidate) => asColumns(lines, candidate) ?? [])
    .sort((a, b) => b.to - b.from - (a.to - a.from) || a.x - b.x);
  if (!gutter) return [lines];

  const stretch = lines.slice(gutter.from, gutter.to);
  const columns = sides(cellsOf(stretch), gutter.x).map(linesOf);
  if (share(stretch, (line) => isRightToLeft(line.text)) > 0.5) columns.reverse();
  return [lines.slice(0, gutter.from), ...columns, lines.slice(gutter.to)].flatMap((part) =>
    regionsOf(part, depth + 1),
  );
}
