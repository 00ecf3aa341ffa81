import { signatureOf } from "../signature.js";
import { isAmount, isUnitLine } from "../structure/table.js";
import { decodeText } from "../text/decode.js";
import { delimitedGrid } from "./delimited.js";
import { type Grid, type GridRow, sheetTables } from "./sheet-tables.js";
import { totalsIn } from "./totals.js";
import { faultsIn, typedColumn, type Value } from "./typed-column.js";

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
  /** The rows that are labelled as totals, but were kept. */
  suspects: number[];
  /** `unknown` are the rows with text, an error or an uncalculated formula in a column of amounts. */
  faults: { column: string; unknown: number[]; mixesCurrencies: boolean }[];
  /** What a line above it says of all its amounts, such as "in thousands". */
  units: string;
}

/** Such as "Source: …" or "制表人：…". */
const NOTE = /^\p{L}[\p{L} ]{0,20}[:：]/u;

const filled = ({ cells }: GridRow) => cells.map((cell) => cell.trim()).filter(Boolean);

const numbersOf = (rows: GridRow[]) => rows.map(({ number }) => number);

/** Without the header where a new page repeats it, and without the notes at the foot. */
function entriesOf(body: GridRow[], header: GridRow[]): GridRow[] {
  const heads = new Set(header.map((row) => filled(row).join("\n")));
  const full = Math.max(0, ...header.map((row) => filled(row).length));
  const isNote = (cells: string[]) => cells.length < full && cells.every((cell) => NOTE.test(cell));
  return body
    .slice(0, body.findLastIndex((row) => !isNote(filled(row))) + 1)
    .filter((row) => !heads.has(filled(row).join("\n")));
}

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

    const width = [...header, ...body].reduce((widest, { cells }) => Math.max(widest, cells.length), 0);
    const names = columnNames(header, width);
    const entries = entriesOf(body, header);
    const typed = names.map((_, at) => typedColumn(entries, at));
    const { totals, suspects } = totalsIn(
      entries,
      entries.map((_, at) => typed.map((values) => values[at]!)),
    );
    const data = entries.filter((row) => !totals.has(row));
    // A total's label must have no say in its column's type.
    const columns = names
      .map((name, at) => ({ name, at, values: totals.size ? typedColumn(data, at) : typed[at]! }))
      .filter(({ values, at }) => header.at(-1)?.cells[at] || values.some((value) => value !== null))
      .map((column) => ({ ...column, ...faultsIn(data, column.at, column.values) }));
    return {
      name: `${sheet ?? "table"}${nth ? ` ${nth + 1}` : ""}`,
      sheet,
      heading: head.at(-1) ?? lines[0]!.text,
      columns: columns.map(({ name }) => name),
      rows: data.map((_, at) => columns.map(({ values }) => values[at]!)),
      span: [body[0]!.number, body.at(-1)!.number],
      units: head.filter(isUnitLine).join(" "),
      totals: numbersOf([...totals]),
      suspects: numbersOf(suspects),
      faults: columns
        .filter(({ unknown, mixesCurrencies }) => unknown.length || mixesCurrencies)
        .map(({ name, unknown, mixesCurrencies }) => ({
          column: name,
          unknown: numbersOf(unknown),
          mixesCurrencies,
        })),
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
