import type { Block, Table } from "../document.js";
import { isUnitLine } from "../structure/table.js";
import { columnsOf } from "../structure/wrap.js";
import type { Line } from "./fragment.js";

export interface Paragraph {
  kind: "paragraph";
  page: number;
  text: string;
  lines: Line[];
}

/** The type in which most of a document is set. */
export interface BodyType {
  size: number;
  font: string;
}

const MAX_HEADING_COLUMNS = 130;
const MAX_HEADINGS_IN_A_ROW = 4;
const MIN_PROSE_COLUMNS = 60;
const LARGER = 1.15;
/** These need no type of their own: "第三章", "二、", "4.1 RESULTS". */
const NUMBERED_SECTION =
  /^(第[\d一二三四五六七八九十百]+[章节節]|[一二三四五六七八九十]+、|\d{1,2}(\.\d+)*\.? [A-Z][A-Z &:,-]{4,}$)/;

/** Short, like a name rather than a sentence, and set apart by its size or its font. */
function looksLikeHeading({ text, lines }: Paragraph, body: BodyType): boolean {
  const { size, font, cells } = lines[0]!;
  const isName =
    columnsOf(text) <= MAX_HEADING_COLUMNS &&
    /^[\d\p{Lu}\p{Lo}“"（]/u.test(text) &&
    /\p{L}{3}|\p{Lo}{2}/u.test(text) &&
    !/[,;:，。；：]$| (a|an|and|as|by|for|in|of|on|the|to|with)$|^(figure|fig\.|table|source|note:)/i.test(
      text,
    ) &&
    !isUnitLine(text);
  if (!isName || cells.length > 1) return false;
  if (size >= body.size * LARGER) return lines.length <= 3 && (!text.endsWith(".") || text.length < 50);
  const isSentence = text.endsWith(".") && !/^item \d/i.test(text);
  return (
    lines.length === 1 &&
    !isSentence &&
    ((size >= body.size * 0.95 && font !== body.font) || NUMBERED_SECTION.test(text))
  );
}

/** Larger type ranks higher; in one size, "2" is above "2.1", and capitals are above small letters. */
function rankOf({ text, lines }: Paragraph): number {
  const depth = /^\d+(\.\d+)*\.?\s/.exec(text)?.[0].match(/\d+/g)?.length;
  const isMajor =
    NUMBERED_SECTION.test(text) || !/[\p{Ll}\p{Lo}]/u.test(text) || /^(item|part|note) \d/i.test(text);
  return -Math.round(lines[0]!.size) * 10 + Math.min(depth ?? (isMajor ? 1 : 5), 5);
}

/** Turns into headings the paragraphs that look like one and have something under them, as a chart's labels do not. */
export function withHeadings(parts: (Paragraph | Table)[], body: BodyType): Block[] {
  const headings = new Set<Paragraph>();
  let pending: Paragraph[] = [];
  for (const part of parts) {
    if (part.kind === "paragraph" && looksLikeHeading(part, body)) {
      pending.push(part);
      continue;
    }
    const isContent =
      part.kind === "table" || columnsOf(part.text) >= MIN_PROSE_COLUMNS || isUnitLine(part.text);
    for (const candidate of pending.slice(-MAX_HEADINGS_IN_A_ROW)) {
      const { size, font } = candidate.lines[0]!;
      const under = part.kind === "paragraph" && !isUnitLine(part.text) ? part.lines[0]! : undefined;
      const standsOut =
        !under || size >= under.size * LARGER || font !== under.font || NUMBERED_SECTION.test(candidate.text);
      const isClear =
        NUMBERED_SECTION.test(candidate.text) || (size >= body.size * 1.3 && candidate.page === part.page);
      if (standsOut && (isContent || isClear)) headings.add(candidate);
    }
    pending = [];
  }

  // A level counts the headings still open above this one.
  let open: number[] = [];
  return parts.map((part): Block => {
    if (part.kind === "table") return part;
    const { text, page } = part;
    if (!headings.has(part)) return { kind: "paragraph", text, page };
    const rank = rankOf(part);
    open = [...open.filter((outer) => outer < rank), rank];
    return { kind: "heading", level: open.length, text, page };
  });
}

/** The largest words on the first page, if they are larger than the text. */
export function largestText(parts: (Paragraph | Table)[], body: BodyType): string | undefined {
  const sizeOf = (part: Paragraph) => Math.round(part.lines[0]!.size);
  return parts
    .filter((part) => part.kind === "paragraph")
    .filter((part) => part.page === 1 && sizeOf(part) >= body.size * LARGER && /\p{L}{3}/u.test(part.text))
    .sort((a, b) => sizeOf(b) - sizeOf(a))[0]?.text;
}
