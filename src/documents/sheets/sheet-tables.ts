import type { Table } from "../document.js";
import { isAmount, type Row, tableOf } from "../structure/table.js";

export interface GridRow extends Required<Row> {
  /** The values of the cells whose text is only how they are shown. */
  exact?: (number | boolean | null | undefined)[];
  /** One of its formulas sums up other rows of its own column. */
  sumsColumn?: boolean;
}

/** A sheet, before its tables are told apart. */
export interface Grid {
  sheet?: string;
  rows: GridRow[];
}

const MAX_TITLE_ROWS = 3;

/** Whether the rows from `at` are titles and a header: words that stand over amounts. */
function opensTable(rows: Row[], at: number): boolean {
  const ahead = rows.slice(at, at + MAX_TITLE_ROWS + 2).map((row) => row.cells);
  const top = ahead.findIndex((cells) => cells.filter(Boolean).length > 1);
  const [header, first] = [ahead[top], ahead[top + 1]];
  if (!header || !first || header.some(isAmount)) return false;
  return (
    first.some(isAmount) &&
    first.every((cell, column) => !isAmount(cell) || /\p{L}|^\d{4}$/u.test(header[column] ?? ""))
  );
}

/** The tables of a sheet. A blank row starts a new one only if a new header follows it. */
export function sheetTables(grid: Required<Row>[]): Table[] {
  const rows = grid.filter((row) => row.cells.some((cell) => cell.trim()));
  const groups: Row[][] = [];
  let hasAmounts = false;
  rows.forEach((row, at) => {
    if (at === 0 || (hasAmounts && row.number > rows[at - 1]!.number + 1 && opensTable(rows, at))) {
      groups.push([]);
      hasAmounts = false;
    }
    groups.at(-1)!.push(row);
    hasAmounts ||= row.cells.some(isAmount);
  });
  return groups.flatMap((group) => tableOf(group));
}
