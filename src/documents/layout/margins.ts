import { isUnitLine } from "../structure/table.js";
import type { Line } from "./fragment.js";

const MAX_MARGIN_LINES = 3;
const MAX_MARGIN_CELLS = 3;
/** Left and right pages may differ, and a chapter's first page may have no header. */
const NEARBY_PAGES = 4;
/** These may come one to a page, so that their numbers keep step with it. */
const NUMBERED_CONTENT =
  /^(table|fig(ure|\.)|exhibit|example|question|step|invoice|order|chapter|[图表])\s*(no\.|#)?\s*\d/i;

/** The outermost lines, up to the last wide gap among them: margins stand apart from the text. */
function outerLines(lines: Line[], bodySize: number): Line[] {
  const outer = lines.slice(0, MAX_MARGIN_LINES);
  const count =
    outer.findLastIndex(
      (line, at) => !lines[at + 1] || Math.abs(lines[at + 1]!.y - line.y) > 1.6 * line.size,
    ) + 1;
  const end = outer.findIndex(
    (line) => line.size > bodySize * 1.25 || line.cells.length > MAX_MARGIN_CELLS || isUnitLine(line.text),
  );
  return outer.slice(0, end < 0 ? count : Math.min(count, end));
}

/** What a line has in common with its repeats: its words and height, or a number that keeps step with the page. */
function keysOf({ text, y }: Line, page: number): string[] {
  if (/^[ivx]{1,5}$/.test(text)) return ["roman"];
  const counted = [...(NUMBERED_CONTENT.test(text) ? [] : text.matchAll(/\d+/g))].map(
    ({ 0: digits, index }) =>
      `${text.slice(0, index)}<${Number(digits) - page}>${text.slice(index + digits.length)}`,
  );
  return [`${Math.round(y / 4)} ${text}`, ...counted];
}

/** Each page's lines without its running header, footer and page number. */
export function withoutMargins(pages: Line[][], bodySize: number): Line[][] {
  const edges = pages.map((lines) => [outerLines(lines, bodySize), outerLines(lines.toReversed(), bodySize)]);
  const keys = edges.map((both, page) => new Set(both.flat().flatMap((line) => keysOf(line, page))));
  const totals = new Map<string, number>();
  for (const key of keys.flatMap((own) => [...own])) totals.set(key, (totals.get(key) ?? 0) + 1);

  function isRunning(line: Line, page: number): boolean {
    const count = (key: string, from: number, to: number) =>
      keys.slice(Math.max(0, from), to).filter((own) => own.has(key)).length;
    return keysOf(line, page).some((key, at) => {
      if (count(key, page - NEARBY_PAGES, page + NEARBY_PAGES + 1) < (pages.length > 3 ? 3 : 2)) return false;
      // Words that head only a few pages say something about them, and are kept where they start.
      return (
        at > 0 || key === "roman" || totals.get(key)! > pages.length / 3 || count(key, page - 2, page) > 0
      );
    });
  }

  return pages.map((lines, page) => {
    const running = edges[page]!.flatMap((edge) => {
      const end = edge.findIndex((line) => !isRunning(line, page));
      return end < 0 ? edge : edge.slice(0, end);
    });
    // Pages of a line or two may be alike without being empty.
    const rest = lines.filter((line) => !running.includes(line));
    return rest.length ? rest : lines.filter((line) => /\p{L}/u.test(line.text));
  });
}
