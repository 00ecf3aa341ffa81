import type { Piece } from "../evidence.js";
import { agrees, type Figure, figuresIn } from "./figures.js";
import { termsOf } from "./terms.js";

interface Cell {
  row: number;
  column: number;
  values: Figure[];
  /** The words that say what it is: its row's names and years, and its column's heading. */
  labels: string[];
}

const cellsOf = (line: string) => line.split(" | ");
const valuesIn = (text: string) => figuresIn(text).filter(({ kind, spelt }) => kind !== "year" && !spelt);

function valueCells({ text, head }: Piece): Cell[] {
  const headings = cellsOf(head.split("\n").findLast((line) => cellsOf(line).length > 1) ?? "");
  return text.split("\n").flatMap((line, row) => {
    const cells = cellsOf(line);
    const names = termsOf(cells.filter((cell) => /\p{L}{2}/u.test(cell) || !valuesIn(cell).length).join(" "));
    return cells.flatMap((cell, column) => {
      const values = valuesIn(cell);
      const heading = cells.length === headings.length ? termsOf(headings[column]!) : [];
      return values.length ? { row, column, values, labels: [...names, ...heading] } : [];
    });
  });
}

/** A sentence's one figure, if the table has it in another row or column than the one that the sentence names. */
export function misplacedFigure(sentence: string, table: Piece, scales: number[]): string | undefined {
  const [claimed, ...others] = valuesIn(sentence);
  if (!claimed || others.length || !table.head) return undefined;
  const said = new Set(termsOf(sentence));
  const cells = valueCells(table);
  const holders = cells.filter(({ values }) => values.some((value) => agrees(claimed, value, scales)));
  const only = (a: Cell, b: Cell) => a.labels.filter((label) => !b.labels.includes(label));
  const isMeantInstead = (rival: Cell, holder: Cell) =>
    (rival.row === holder.row || rival.column === holder.column) &&
    only(rival, holder).length > 0 &&
    only(rival, holder).every((label) => said.has(label)) &&
    only(holder, rival).length > 0 &&
    !only(holder, rival).some((label) => said.has(label));
  const isMisplaced = holders.every((holder) => cells.some((rival) => isMeantInstead(rival, holder)));
  return holders.length && isMisplaced ? claimed.text : undefined;
}
