import { type CellObject, read, set_cptable, SSF, utils, type WorkBook, type WorkSheet } from "@e965/xlsx";
import * as codePages from "@e965/xlsx/dist/cpexcel.full.mjs";
import { type Block, type Document, lockedError, type ReadOptions } from "../document.js";
import { placed, textBlock } from "../structure/blocks.js";
import { isoDay, realAuthor, realTitle } from "../structure/metadata.js";
import { isAmount } from "../structure/table.js";
import { type Grid, type GridRow, sheetTables } from "./sheet-tables.js";

set_cptable(codePages);

const formats = SSF as {
  is_date(format: string): boolean;
  format(format: string, value: number, options: { date1904?: boolean }): string;
};

/** The ISO form of a date format: what it shows of the day and the time. Times and durations have none. */
function isoFormat(format: string): string | undefined {
  const codes = format.replace(/"[^"]*"|\[[^\]]*\]|\\.|AM\/PM/gi, "");
  if (!/[yd]|mmm/i.test(codes) || !formats.is_date(format)) return undefined;
  return `yyyy-mm-dd${/h/i.test(codes) ? " hh:mm" : ""}${/s/i.test(codes) ? ":ss" : ""}`;
}

function shown(cell: CellObject | undefined, date1904: boolean | undefined): string {
  if (!cell) return "";
  // A program that writes a workbook may leave its formulas uncalculated.
  if (cell.v === undefined || cell.t === "z") return cell.f ? `=${cell.f}` : "";
  if (typeof cell.v === "number" && cell.t === "n") {
    const format = String(cell.z ?? "General");
    // A wide column shows all of an account number.
    if (format === "General" && Number.isSafeInteger(cell.v)) return String(cell.v);
    const iso = format === "General" ? undefined : isoFormat(format);
    if (iso) return formats.format(iso, cell.v, { date1904 }) || String(cell.v);
  }
  return cell.w ?? String(cell.v);
}

const cellsOf = (sheet: WorkSheet) => (sheet["!data"] ?? []) as (CellObject | undefined)[][];

function rowsOf(sheet: WorkSheet, date1904: boolean | undefined): GridRow[] {
  const rows = cellsOf(sheet).map((row, at) => ({
    number: at + 1,
    cells: Array.from(row, (cell) => shown(cell, date1904)),
  }));
  // A cell that spans rows is repeated in each, so that every row can be read alone.
  for (const { s: start, e: end } of sheet["!merges"] ?? []) {
    rows.slice(start.r + 1, end.r + 1).forEach(({ cells }) => {
      if (!cells.some(Boolean)) return;
      while (cells.length < start.c) cells.push("");
      cells[start.c] = rows[start.r]?.cells[start.c] ?? "";
    });
  }
  return rows;
}

function sheetBlocks(sheet: WorkSheet, date1904: boolean | undefined): Block[] {
  const comments = cellsOf(sheet).flatMap((row) => row.flatMap((cell) => cell?.c ?? []));
  return [
    ...sheetTables(rowsOf(sheet, date1904)),
    ...comments.flatMap((comment) => textBlock(comment.t ?? "")),
  ];
}

function open(bytes: Uint8Array): WorkBook {
  try {
    const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    return read(buffer, { dense: true, cellNF: true, cellHTML: false });
  } catch (error) {
    throw error instanceof Error && /password|encrypt/i.test(error.message) ? lockedError() : error;
  }
}

/** A date or a time stays the text that it is shown as. An amount that spans rows counts once. */
function exactValue(cell: CellObject | undefined, text: string): number | boolean | null | undefined {
  if (cell?.v === undefined) return cell?.f || isAmount(text) ? null : undefined;
  if (cell.t === "e") return null;
  const isNumber = cell.t === "n" && !formats.is_date(String(cell.z ?? "General"));
  return isNumber || cell.t === "b" ? (cell.v as number | boolean) : undefined;
}

const OVER_A_COLUMN = /^(?:SUM\(|AVERAGE\(|SUBTOTAL\((?:10)?[19],)\$?([A-Z]+)\$?\d+:\$?\1\$?\d+\)$/;

/** A running total is over another column, and stands in an ordinary row. */
const sumsColumn = (cell: CellObject | undefined, column: number) =>
  cell?.f !== undefined && OVER_A_COLUMN.exec(cell.f)?.[1] === utils.encode_col(column);

/** Every sheet, with its numbers as they are stored rather than as they are rounded to be shown. */
export function workbookGrids(bytes: Uint8Array): Grid[] {
  const book = open(bytes);
  return Object.entries(book.Sheets).map(([name, sheet]) => ({
    sheet: name,
    rows: rowsOf(sheet, book.Workbook?.WBProps?.date1904).map((row, at) => ({
      ...row,
      exact: row.cells.map((text, column) => exactValue(cellsOf(sheet)[at]![column], text)),
      sumsColumn: cellsOf(sheet)[at]!.some(sumsColumn),
    })),
  }));
}

/** Reads XLSX, XLSB, XLS or ODS: every sheet, hidden ones too. */
export function readWorkbook(bytes: Uint8Array, { onProgress }: ReadOptions): Document {
  const book = open(bytes);
  const blocks = book.SheetNames.flatMap((name) => {
    onProgress?.();
    const sheet = book.Sheets[name];
    if (!sheet) throw new Error(`its sheet "${name}" cannot be read`);
    const blocks = sheetBlocks(sheet, book.Workbook?.WBProps?.date1904);
    const heading = blocks.length && realTitle(name) ? textBlock(name, 1) : [];
    return placed([...heading, ...blocks], { sheet: name });
  });
  const { Title, Author, CreatedDate } = book.Props ?? {};
  return { title: realTitle(Title), author: realAuthor(Author), date: isoDay(CreatedDate), blocks };
}
