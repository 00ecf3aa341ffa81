import type { Table } from "../document.js";
import { isAmount, isUnitLine, tableOf } from "../structure/table.js";
import { distanceDown, type Fragment, gapBetween, type Line } from "./fragment.js";
import type { JoinLines } from "./hyphens.js";
import { hasAmounts } from "./table-bounds.js";

const MAX_HEAD_ROWS = 7;

type Cells = Fragment[];

const overlaps = (a: Fragment, b: Fragment): boolean => gapBetween(a, b) < 0;
const isFigure = (cell: Fragment): boolean => isAmount(cell.text) || /^[$€£¥]?\s?[—–-]$/.test(cell.text);

/** Adds a line's cells to a row: under the cell above, or as a new one. */
function stack(row: Cells, cells: Cells, join: JoinLines): Cells {
  const result = [...row];
  for (const cell of cells) {
    const at = row.findIndex((above) => overlaps(above, cell));
    const above = result[at];
    if (!above) result.push(cell);
    else {
      const [left, right] = [Math.min(above.left, cell.left), Math.max(above.right, cell.right)];
      result[at] = { ...cell, text: join([above.text, cell.text]), left, right };
    }
  }
  return result.length > row.length ? result.sort((a, b) => a.left - b.left) : result;
}

/** Whether a line only carries on cells that the row has begun. `next` is the line after it. */
function continuesRow(row: Cells, above: Line, line: Line, next: Line | undefined): boolean {
  const distance = distanceDown(above, line);
  const clashes = line.cells.some((cell) => {
    const over = row.filter((other) => overlaps(other, cell));
    return over.length > 1 || (over[0] && isFigure(over[0]) && isFigure(cell));
  });
  if (clashes || above.depth || line.depth || distance > 2) return false;
  // Closer than two lines of text can be: one is centred beside a wrapped cell.
  if (distance < 0.95) return true;
  const lastDrawn = Math.max(...row.map((cell) => cell.order));
  const isByColumn =
    next &&
    next.order < lastDrawn &&
    line.cells.length >= above.cells.length &&
    next.cells.length >= line.cells.length;
  if (line.order < lastDrawn && !(isByColumn && row.length > 1 && hasAmounts(line))) return true;
  if (distance > 1.6) return false;
  if (row.length === 1)
    return (
      !row[0]!.text.endsWith(":") &&
      (/^\p{Ll}/u.test(line.text) ||
        /(,| and| of| or)$/.test(above.text) ||
        (next?.y ?? Infinity) - line.y < 0.95 * line.size)
    );
  return (
    line.cells.length === 1 &&
    overlaps(line, row.at(-1)!) &&
    !isFigure(row.at(-1)!) &&
    !isUnitLine(line.text) &&
    !isFigure(line)
  );
}

function rowsOf(lines: Line[], join: JoinLines): Cells[] {
  const rows: Cells[] = [];
  lines.forEach((line, at) => {
    const row = rows.at(-1);
    if (row && continuesRow(row, lines[at - 1]!, line, lines[at + 1]))
      rows[rows.length - 1] = stack(row, line.cells, join);
    else rows.push(line.cells);
  });
  return rows;
}

/** The rows above the first with amounts, less the section labels just over it; or else the first full row. */
function countHead(rows: Cells[]): number {
  const firstData = rows.findIndex((row) => row.some((cell, at) => at > 0 && isFigure(cell)));
  const firstFull = rows.findIndex((row) => row.length > 1);
  if (firstData < 0 || firstData > MAX_HEAD_ROWS) return firstFull < MAX_HEAD_ROWS ? firstFull + 1 : 0;
  const label = rows[firstData]![0]!;
  const isLabel = ([cell, second]: Cells) => !second && cell!.left < label.right && !isUnitLine(cell!.text);
  return rows.slice(0, firstData).findLastIndex((row) => !isLabel(row)) + 1;
}

/** Joins header lines that wrap. One that spans columns stays a line of its own. */
function stackHead(head: Cells[], join: JoinLines): Cells[] {
  return head.reduceRight<Cells[]>(([below, ...rest], row) => {
    if (!below) return [row];
    const under = row.map((cell) => below.filter((other) => overlaps(cell, other)));
    const isPlain = [row, below].every((cells) => cells.length > 1 || !isUnitLine(cells[0]!.text));
    const spans =
      under.some((cells) => cells.length > 1) ||
      (row.length < below.length && under.flat().some((cell) => /^\d{4}\b/.test(cell.text)));
    return isPlain && !spans ? [stack(row, below, join), ...rest] : [row, below, ...rest];
  }, []);
}

/** Puts each cell in its column, so that a row with gaps keeps its values under their headers. */
function spread(row: Cells, columns: Cells): string[] {
  const places = row.map((cell) => {
    const gaps = columns.map((column) => gapBetween(column, cell));
    return cell.left < (columns[0]?.right ?? 0) ? 0 : gaps.indexOf(Math.min(...gaps));
  });
  if (row.length === 1 || places.some((place, at) => place <= (places[at - 1] ?? -1)))
    return row.map((cell) => cell.text);
  return columns.map((_, column) => row[places.indexOf(column)]?.text ?? "");
}

export function tableFrom(lines: Line[], join: JoinLines): Table[] {
  const rows = rowsOf(lines, join);
  const headCount = countHead(rows);
  const head = headCount < rows.length ? stackHead(rows.slice(0, headCount), join) : [];
  const all = [...head, ...rows.slice(head.length && headCount)];
  const width = Math.max(...all.map((row) => row.length));
  const columns = all.findLast((row) => row.length === width)!;
  return tableOf(
    all.map((row) => ({ cells: spread(row, columns) })),
    head.length,
  );
}
