import { isAmount, isUnitLine } from "../structure/table.js";
import { distanceDown, gapBetween, type Line } from "./fragment.js";

/** In units of the type's size. */
const MAX_ROW_DISTANCE = 4;
/** Section labels and wrapped cells put lines of one cell between a table's rows. */
const MAX_LINES_BETWEEN_ROWS = 8;

const isRow = (line: Line): boolean => line.cells.length > 1;
const isNear = (above: Line, below: Line, distance = MAX_ROW_DISTANCE): boolean =>
  distanceDown(above, below) < distance;
export const hasAmounts = (line: Line): boolean =>
  line.cells.some((cell, at) => at > 0 && isAmount(cell.text));

/** Whether a line keeps to one column of a row, or at least clear of the first. */
function fitsColumns(line: Line, row: Line): boolean {
  return gapBetween(line, row.cells[0]!) > 0 || gapBetween(line, row.cells[1]!) > 0;
}

/** A cell that wraps below its row's last full line. */
function hangsFrom(line: Line, above: Line, row: Line): boolean {
  const isDrawnWithin = line.order < row.cells.at(-1)!.order;
  return (
    isNear(above, line, 1.6) && fitsColumns(line, row) && (isDrawnWithin || line.left > row.cells[0]!.right)
  );
}

function endOf(lines: Line[], start: number): number {
  let [row, end] = [start, start + 1];
  for (
    let at = end;
    lines[at] && at - end <= MAX_LINES_BETWEEN_ROWS && isNear(lines[at - 1]!, lines[at]!);
    at++
  ) {
    const line = lines[at]!;
    if (isRow(line)) {
      // After amounts, a space and a row of words head the next table.
      const isNewHeader =
        hasAmounts(lines[row]!) && !hasAmounts(line) && !isNear(lines[end - 1]!, lines[end]!, 2.2);
      if (isNewHeader || (at - end > 3 && !lines.slice(end, at).every((one) => fitsColumns(one, line))))
        break;
      [row, end] = [at, at + 1];
    } else if (at === end && hangsFrom(line, lines[at - 1]!, lines[row]!)) end++;
    else if (!fitsColumns(line, lines[row]!) && !isUnitLine(line.text)) break;
  }
  return end;
}

/** Takes in the lines above that belong to the header: "Year ended December 31", or the top of a wrapped cell. */
function startOf(lines: Line[], first: number, end: number, earliest: number): number {
  const rows = lines.slice(first, end).filter(isRow);
  const values = Math.min(...rows.map((row) => row.cells[1]!.left));
  const rowTurn = lines[first]!.order;
  let start = first;
  for (; start > earliest && isNear(lines[start - 1]!, lines[start]!, 2.5); start--) {
    const line = lines[start - 1]!;
    const wrapsIntoRow = isNear(line, lines[start]!, 0.95) || line.order > rowTurn;
    if (line.left < values - 2 * line.size && !(wrapsIntoRow && fitsColumns(line, rows[0]!))) break;
  }
  return start;
}

/** Cuts a region's lines into stretches of text and tables. */
export function splitTables(lines: Line[]): { isTable: boolean; lines: Line[] }[] {
  const stretches = [];
  let done = 0;
  for (let at = 0; at < lines.length; at++) {
    if (!isRow(lines[at]!)) continue;
    const end = endOf(lines, at);
    const rows = lines.slice(at, end).filter(isRow);
    if (rows.length < 2 && !(rows[0]!.cells.length > 2 && hasAmounts(rows[0]!))) continue;
    const start = startOf(lines, at, end, done);
    stretches.push(
      { isTable: false, lines: lines.slice(done, start) },
      { isTable: true, lines: lines.slice(start, end) },
    );
    done = end;
    at = end - 1;
  }
  return [...stretches, { isTable: false, lines: lines.slice(done) }].filter(
    (stretch) => stretch.lines.length,
  );
}
