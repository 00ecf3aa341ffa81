import type { Document, Table } from "../document.js";
import { realTitle } from "../structure/metadata.js";
import { endsSentence, endsUnspaced, startsUnspaced } from "../structure/wrap.js";
import { settleCells } from "./cells.js";
import { regionsOf } from "./columns.js";
import { commonest, type Fragment, type Line, linesOf, type Page } from "./fragment.js";
import { type BodyType, largestText, type Paragraph, withHeadings } from "./headings.js";
import { type JoinLines, lineJoiner } from "./hyphens.js";
import { withoutMargins } from "./margins.js";
import { paragraphsOf, runsOn } from "./paragraphs.js";
import { splitTables } from "./table-bounds.js";
import { tableFrom } from "./table-rows.js";

type Part = Paragraph | Table;

function bodyTypeOf(fragments: Fragment[]): BodyType {
  const length = (fragment: Fragment) => fragment.text.length;
  return {
    size: commonest(fragments, ({ size }) => Math.round(size * 2) / 2, length) ?? 0,
    font: commonest(fragments, ({ font }) => font, length) ?? "",
  };
}

/** Whether a paragraph at the foot of one column goes on at the head of the next. */
function flowsInto({ text, lines }: Paragraph, next: Line): boolean {
  if (Math.abs(lines.at(-1)!.size - next.size) > 0.5) return false;
  return (
    runsOn(text, next.text) ||
    (lines.length > 1 && endsUnspaced(text) && !endsSentence(text) && startsUnspaced(next.text))
  );
}

function partsOf(lines: Line[], page: number, body: BodyType, join: JoinLines): Part[] {
  const parts: Part[] = [];
  for (const stretch of regionsOf(lines).flatMap((region) => splitTables(settleCells(region)))) {
    if (stretch.isTable) {
      parts.push(...tableFrom(stretch.lines, join).map((table) => ({ ...table, page })));
      continue;
    }
    paragraphsOf(stretch.lines, body.size).forEach((own, at) => {
      const last = parts.at(-1);
      const carried = at === 0 && last?.kind === "paragraph" && flowsInto(last, own[0]!) ? last.lines : [];
      if (carried.length) parts.pop();
      const lines = [...carried, ...own];
      parts.push({ kind: "paragraph", page, lines, text: join(lines.map((line) => line.text)) });
    });
  }
  return parts;
}

/** A table that goes on over the page without repeating its header is given it. */
function carryHeads(parts: Part[]): void {
  const widthOf = (table: Table) => commonest(table.rows, (row) => row.text.split("|").length);
  parts.forEach((part, at) => {
    const before = parts[at - 1];
    if (part.kind !== "table" || before?.kind !== "table" || part.head.length) return;
    if (widthOf(part) === widthOf(before)) part.head = [...before.head];
  });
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
  const join = lineJoiner(() => fragments.map((fragment) => fragment.text));
  const stamps = stampsOf(pages);
  const texts = withoutMargins(
    pages.map((page) => linesOf(page.fragments)),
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
  carryHeads(parts);
  return { title: realTitle(largestText(parts, body)), blocks: withHeadings(parts, body) };
}
