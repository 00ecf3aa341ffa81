import { isAmount } from "../structure/table.js";
import { type Fragment, gapBetween, merge } from "./fragment.js";
import type { JoinLines } from "./hyphens.js";

const MAX_CELL_LINES = 14;
/** Side by side, stacks that are all this tall are columns of text. */
const MIN_COLUMN_LINES = 4;
/** In units of the type's size. */
const MAX_LEADING = 2;

/** Fragments drawn one under another, such as the lines of a cell. */
type Stack = Fragment[];

const topOf = (stack: Stack): number => stack[0]!.y;
const bottomOf = (stack: Stack): number => stack.at(-1)!.y;
const isRightOf = (fragment: Fragment, stack: Stack): boolean =>
  stack.every((other) => fragment.left >= other.right - 1);

function isUnder(above: Fragment, next: Fragment | undefined): boolean {
  const distance = next ? (next.y - above.y) / above.size : 0;
  return distance > 0.8 && distance < MAX_LEADING && gapBetween(above, next!) < 0;
}

/** The lines from `start` that stand one under another, to the right of the cell before. */
function stackAt(fragments: Fragment[], start: number, before: Stack): Stack {
  let end = start + 1;
  while (
    end - start <= MAX_CELL_LINES &&
    isUnder(fragments[end - 1]!, fragments[end]) &&
    isRightOf(fragments[end]!, before)
  )
    end++;
  return fragments.slice(start, end);
}

/** The row whose first cell starts at `start`, if the file goes back up for a cell: that shows it draws cell by cell. */
function rowAt(fragments: Fragment[], start: number): Stack[] | undefined {
  const row = [stackAt(fragments, start, [])];
  const { size } = fragments[start]!;
  let [top, bottom] = [topOf(row[0]!), bottomOf(row[0]!)];
  for (
    let at = start + row[0]!.length;
    fragments[at] && isRightOf(fragments[at]!, row.at(-1)!);
    at += row.at(-1)!.length
  ) {
    const cell = stackAt(fragments, at, row.at(-1)!);
    if (topOf(cell) > bottom + size * 0.7 || bottomOf(cell) < top - size * 0.7) break;
    row.push(cell);
    [top, bottom] = [Math.min(top, topOf(cell)), Math.max(bottom, bottomOf(cell))];
  }
  const goesUp = row.some((cell, at) => at > 0 && topOf(cell) < bottomOf(row[at - 1]!) - size * 0.3);
  if (
    !goesUp ||
    row.some((cell) => cell.length > MAX_CELL_LINES) ||
    row.every((cell) => cell.length >= MIN_COLUMN_LINES)
  )
    return undefined;

  // Cells hang from the row's top or are centred in it. A line above both belongs to what came before.
  const [first, ...others] = row as [Stack, ...Stack[]];
  const [othersTop, othersBottom] = [Math.min(...others.map(topOf)), Math.max(...others.map(bottomOf))];
  const before = fragments[start - 1];
  const isColumnEnd = before && isUnder(before, first[0]) && before.y > othersTop - size * 0.7;
  const isColumnOfAmounts = (cell: Stack) => cell.length > 1 && cell.every(({ text }) => isAmount(text));
  if (isColumnEnd || row.some(isColumnOfAmounts)) return undefined;
  return topOf(first) > Math.min(othersTop, othersTop + othersBottom - bottomOf(first)) - size * 0.7
    ? row
    : undefined;
}

/** Makes one fragment of each table cell that wraps, and puts the cells of its row on one line. */
export function unwrapCells(fragments: Fragment[], join: JoinLines): Fragment[] {
  const result: Fragment[] = [];
  for (let at = 0; at < fragments.length;) {
    const row = rowAt(fragments, at);
    if (!row) {
      result.push(fragments[at++]!);
      continue;
    }
    const y = Math.min(...row.map(topOf));
    const depth = Math.max(...row.map(bottomOf)) - y;
    for (const cell of row)
      result.push({ ...merge(cell), text: join(cell.map(({ text }) => text)), y, depth });
    at += row.flat().length;
  }
  return result;
}
