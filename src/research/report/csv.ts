import Papa from "papaparse";
import type { Report } from "../research.js";
import { blocksOf, placeOf } from "./layout.js";
import { phrasesFor } from "./phrases.js";

/** What a spreadsheet may take for a formula. The library's own pattern misses a cell of several lines. */
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;
/** Without it Excel reads Chinese as Latin. */
const BYTE_ORDER_MARK = "\ufeff";

/** A table, with each answer's place and quotations beside it. */
export function asCsv({ title, sections, citations, gaps }: Report): string {
  const { document, answer, place, quotation, path } = phrasesFor(title).columns;
  const distinct = (texts: string[], separator: string) =>
    [...new Set(texts)].filter(Boolean).join(separator);
  const rows = sections.map((row) => {
    const blocks = blocksOf(row, title);
    const lines = blocks.flatMap((block) => (block.type === "note" ? [] : block.lines));
    return [
      row.heading,
      blocks
        .flatMap((block) => (block.type === "note" ? block.text : block.lines.map(({ text }) => text)))
        .join(" "),
      distinct(
        lines.flatMap((line) => line.citations.map((n) => placeOf(citations[n - 1]!, title))),
        "; ",
      ),
      distinct(
        lines.flatMap(({ quotes }) => quotes),
        "\n",
      ),
      row.path,
    ];
  });
  rows.push(...gaps.map((gap) => ["", gap, "", "", ""]));
  const fields = [document, answer, place, quotation, path];
  return `${BYTE_ORDER_MARK}${Papa.unparse({ fields, data: rows }, { escapeFormulae: FORMULA, quotes: true })}\r\n`;
}
