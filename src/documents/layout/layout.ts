import type { Document, Table } from "../document.js";
import { realTitle } from "../structure/metadata.js";
import { columnsOf, endsSentence, startsItem } from "../structure/wrap.js";
import { settleCells } from "./cells.js";
import { regionsOf } from "./columns.js";
import { commonest, type Fragment, type Line, linesOf, type Page } from "./fragment.js";
import { type BodyType, largestText, type Paragraph, withHeadings } from "./headings.js";
import { type JoinLines, lineJoiner } from "./hyphens.js";
import { withoutMargins } from "./margins.js";
import { paragraphsOf, runsOn } from "./paragraphs.js";
import { splitTables } from "./table-bounds.js";
import { tableFrom } from "./table-rows.js";
import { unwrapCells } from "./wrapped-cells.js";

type Part = Paragraph | Table;

const MIN_FULL_LINE_COLUMNS = 30;

function bodyTypeOf(fragments: Fragment[]): BodyType {
  const length = (fragment: Fragment) => fragment.text.length;
  return {
    size: commonest(fragments, ({ size }) => Math.round(size * 2) / 2, length) ?? 0,
    font: commonest(fragments, ({ font }) => font, length) ?? "",
  };
}

/** The paragraph that `next`, at the head of a column, carries on. Footnotes in smaller type may lie between. */
function flowingInto(next: Line, parts: Part[]): Paragraph | undefined {
  const last = parts.findLast((part) => part.kind === "table" || part.lines[0]!.size > next.size - 0.5);
  if (last?.kind !== "paragraph" || last.lines[0]!.size > next.size + 0.5) return undefined;
  const isUnfinished = last.lines.length > 1 && !endsSentence(last.text) && !startsItem(next.text);
  const isAlike = last.lines.at(-1)!.font === next.font && columnsOf(next.text) > MIN_FULL_LINE_COLUMNS;
  return runsOn(last.text, next.text) || (isUnfinished && isAlike) ? last : undefined;
}

function partsOf(lines: Line[], page: number, body: BodyType, join: JoinLines): Part[] {
  const parts: Part[] = [];
  const textOf = (lines: Line[]) => join(lines.map((line) => line.text));
  for (const stretch of regionsOf(lines).flatMap((region) => splitTables(settleCells(region)))) {
    if (stretch.isTable) {
      parts.push(...tableFrom(stretch.lines, join).map((table) => ({ ...table, page })));
      continue;
    }
    paragraphsOf(stretch.lines, body.size).forEach((own, at) => {
      const begun = at === 0 && flowingInto(own[0]!, parts);
      if (begun) {
        begun.lines.push(...own);
        begun.text = textOf(begun.lines);
      } else parts.push({ kind: "paragraph", page, lines: own, text: textOf(own) });
    });
  }
  return parts;
}

/** Stamps and watermarks: turned text that most pages share. */
function stampsOf(pages: Page[]): Set<string> {
  const counts = new Map<string, number>();
  for (const { turned } of pages)
    for (const text of new Set(turned.flat().map(({ text }) => text)))
      counts.set(text, (counts.get(text) ?? 0) + 1);
  return new Set([...counts].flatMap(([text, count]) => (count > Math.max(2, pages.length / 2) ? text : [])));
}

/** Finds the columns, paragraphs, headings and tables of pages that hold only text at positions. */
export function layOut(pages: Page[]): Pick<Document, "title" | "blocks"> {
  const fragments = pages.flatMap((page) => page.fragments);
  const body = bodyTypeOf(fragments);
  const join = lineJoiner(fragments.map((fragment) => fragment.text));
  const stamps = stampsOf(pages);
  const texts = withoutMargins(
    pages.map((page) => linesOf(unwrapCells(page.fragments, join))),
    body.size,
  );
  const parts = pages.flatMap(({ number, turned }, at) => {
    // In the body's type, turned text is never taken for a heading or the title.
    const asBody = (fragment: Fragment) => ({
      ...fragment,
      font: body.font,
      size: Math.min(fragment.size, body.size),
    });
    const asides = turned.map((group) => linesOf(group.filter(({ text }) => !stamps.has(text)).map(asBody)));
    return [texts[at]!, ...asides].flatMap((lines) => partsOf(lines, number, body, join));
  });
  return { title: realTitle(largestText(parts, body)), blocks: withHeadings(parts, body) };
}
