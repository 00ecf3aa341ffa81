import { signatureOf } from "../signature.js";
import { isAmount } from "../structure/table.js";
import { decodeText } from "../text/decode.js";
import { delimitedGrid } from "./delimited.js";
import { type Grid, type GridRow, sheetTables } from "./sheet-tables.js";
import { typedColumn, type Value } from "./typed-column.js";

/** One table of a spreadsheet, whole and typed, to compute with. */
export interface Records {
  /** Its sheet's, with a number after it from that sheet's second table on. */
  name: string;
  sheet?: string;
  /** The header row as the file has it or, without one, the first row. */
  heading: string;
  columns: string[];
  rows: Value[][];
  /** The numbers of its first and last row in the sheet. */
  span: [number, number];
  /** Rows of totals were left out, or a sum would count everything twice. These are their numbers. */
  totals: number[];
}

const TOTAL = /^((grand |sub-? ?)?totals?|[合总總小]\s*[计計])\s*[:：]?$/i;

const filled = ({ cells }: GridRow) => cells.map((cell) => cell.trim()).filter(Boolean);

/** A heading above another spans the empty cells to its right. */
function columnNames(header: GridRow[], width: number): string[] {
  const seen = new Map<string, number>();
  return Array.from({ length: width }, (_, column) => {
    const parts = header.map(({ cells }, at) =>
      at < header.length - 1 ? cells.slice(0, column + 1).findLast(Boolean) : cells[column],
    );
    const name = [...new Set(parts)].join(" ").replace(/\s+/g, " ").trim() || `column${column + 1}`;
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return seen.get(name) === 1 ? name : `${name} ${seen.get(name)}`;
  });
}

function recordsOf({ sheet, rows: all }: Grid): Records[] {
  const rows = all.filter((row) => filled(row).length);
  const places = new Map(rows.map(({ number }, at) => [number, at]));
  const tables = sheetTables(rows);
  // Beside a table with a header, one without is only notes.
  const headed = tables.filter(({ head }) => head.length);
  return (headed.length ? headed : tables).map(({ head, rows: lines }, nth) => {
    const start = places.get(lines[0]!.number!)!;
    const body = rows.slice(start, start + lines.length);
    const header = rows.slice(start - head.length, start).filter((row) => filled(row).length > 1);
    const isOneColumn = body.length > 1 && body.every((row) => filled(row).length === 1);
    if (!header.length && isOneColumn && !filled(body[0]!).some(isAmount)) header.push(body.shift()!);

    const isTotal = (row: GridRow) => TOTAL.test(filled(row)[0]!);
    const data = body.filter((row) => !isTotal(row));
    const width = [...header, ...data].reduce((widest, { cells }) => Math.max(widest, cells.length), 0);
    const columns = columnNames(header, width)
      .map((name, at) => ({ name, values: typedColumn(data, at) }))
      .filter(({ values }, at) => header.at(-1)?.cells[at] || values.some((value) => value !== null));
    return {
      name: `${sheet ?? "table"}${nth ? ` ${nth + 1}` : ""}`,
      sheet,
      heading: head.at(-1) ?? lines[0]!.text,
      columns: columns.map(({ name }) => name),
      rows: data.map((_, at) => columns.map(({ values }) => values[at]!)),
      span: [body[0]!.number, body.at(-1)!.number],
      totals: body.filter(isTotal).map(({ number }) => number),
    };
  });
}

/** The tables of a workbook, or of CSV or TSV. */
export async function readRecords(bytes: Uint8Array): Promise<Records[]> {
  const text = signatureOf(bytes) ? undefined : await decodeText(bytes);
  const isWorkbook = text === undefined || /^\s*</.test(text);
  const grids = isWorkbook ? (await import("./workbook.js")).workbookGrids(bytes) : [delimitedGrid(text)];
  return grids.flatMap(recordsOf);
}
