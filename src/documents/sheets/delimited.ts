import Papa from "papaparse";
import type { Document } from "../document.js";
import { type Grid, sheetTables } from "./sheet-tables.js";

const DELIMITERS = ["\t", ";", ",", "|"];
/** Left around a table that was copied from a chat. */
const FENCE = /^```\w*$/gm;
const SAMPLE_LENGTH = 64 * 1024;

/** How many rows the delimiter cuts to one width. Papa Parse's own guess is thrown by titles and decimal commas. */
function evenRows(text: string, delimiter: string): number {
  const counts = new Map<number, number>();
  for (const { length } of Papa.parse<string[]>(text.slice(0, SAMPLE_LENGTH), { delimiter }).data)
    if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
  return Math.max(0, ...counts.values());
}

/** Reads CSV or TSV. Values stay as they are written, since only their author knows what 01/02/2027 means. */
export const readDelimited = (source: string): Document => ({
  blocks: sheetTables(delimitedGrid(source).rows),
});

export function delimitedGrid(source: string): Grid {
  const [declaration = "", declared] = /^sep=(.)\n/i.exec(source) ?? [];
  const text = source.slice(declaration.length).replace(FENCE, "");
  const scores = DELIMITERS.map((delimiter) => evenRows(text, delimiter));
  const delimiter = declared ?? DELIMITERS[scores.indexOf(Math.max(...scores))]!;
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: "\n" });
  // A quotation mark that is never closed is part of its cell, and must not swallow the rows after it.
  const rows = errors.length ? text.split("\n").map((line) => cellsOf(line, delimiter)) : data;
  return { rows: rows.map((cells, at) => ({ cells, number: at + 1 })) };
}

function cellsOf(line: string, delimiter: string): string[] {
  const { data, errors } = Papa.parse<string[]>(line, { delimiter });
  return errors.length ? line.split(delimiter) : (data[0] ?? []);
}
