import { isAmount } from "../structure/table.js";
import { type Fragment, gapBetween, type Line, lineOf, merge } from "./fragment.js";

/** In units of the type's size. Justified text has gaps up to this wide. */
const SURE_GAP = 2.5;
const OPENS_AMOUNT = /^[$€£¥(]+$/;
const CLOSES_AMOUNT = /^[)%]+$/;
const ITEM_LABEL =
  /^([^\p{L}\d]|o|\(?(\d{1,3}|[a-zA-Z]|[ivx]{1,4})[.)]|\[\d+\]|\d{1,2}(\.\d{1,2})*\.?|(item|note) \d+\w?\.?)$/iu;

const isAligned = (a: Fragment, b: Fragment): boolean =>
  Math.min(Math.abs(a.left - b.left), Math.abs(a.left + a.right - b.left - b.right) / 2) < 0.15 * a.size;

function belongTogether(a: Fragment, b: Fragment, line: Line, neighbours: Line[]): boolean {
  if (OPENS_AMOUNT.test(a.text) || CLOSES_AMOUNT.test(b.text)) return true;
  const gap = gapBetween(a, b) / b.size;
  if (line.depth) return false;
  if (gap < 0.4) return true;
  if (
    a === line.cells[0] &&
    line.cells.length === 2 &&
    ITEM_LABEL.test(a.text) &&
    !isAmount(b.text) &&
    gap < 6
  )
    return true;
  if (
    gap > SURE_GAP ||
    isAmount(b.text) ||
    (isAmount(a.text) && line.cells.length > 2) ||
    OPENS_AMOUNT.test(b.text)
  )
    return false;
  return !neighbours.some(({ cells }) => cells.some((cell, at) => at > 0 && isAligned(cell, b)));
}

/** Accounts set a currency sign at the far left of its column, nearer to the amount before it than to its own. */
function moveCurrencySigns(cells: Fragment[]): Fragment[] {
  const trailing = / ([$€£¥])$/;
  return cells.map((cell, at) => {
    const sign = trailing.exec(cells[at - 1]?.text ?? "")?.[0].trim();
    const text = at < cells.length - 1 ? cell.text.replace(trailing, "") : cell.text;
    return { ...cell, text: sign ? `${sign} ${text}` : text };
  });
}

/** Rejoins the fragments of each line that no border between cells divides, such as a bullet and its text. */
export function settleCells(lines: Line[]): Line[] {
  return lines.map((line, at) => {
    if (line.cells.length === 1) return line;
    const neighbours = lines.slice(Math.max(0, at - 2), at + 3).filter((other) => other !== line);
    const groups: Fragment[][] = [];
    line.cells.forEach((cell, index) => {
      if (index && belongTogether(line.cells[index - 1]!, cell, line, neighbours)) groups.at(-1)!.push(cell);
      else groups.push([cell]);
    });
    return lineOf(moveCurrencySigns(groups.map(merge)));
  });
}
