import { pathToFileURL } from "node:url";
import type { Citation } from "../../agent/answer.js";
import type { Block, Reference, Report, ResearchKind } from "../research.js";
import { phrasesFor } from "./phrases.js";

/** What every format sets out, in order. */
export type Element =
  | Block
  | { type: "title" | "heading" | "item"; text: string }
  | { type: "reference"; n: number; text: string; url: string };

/** Such as "page 4", "Budget, rows 2–9", or the nearest heading. */
export function placeOf({ page, slide, sheet, rows, headings, title }: Citation, topic: string): string {
  const phrases = phrasesFor(topic);
  const parts = [
    page && phrases.page(page),
    slide && phrases.slide(slide),
    sheet,
    rows && phrases.rows(rows),
  ];
  const heading = headings?.at(-1);
  return parts.filter(Boolean).join(", ") || (heading === title ? "" : (heading ?? ""));
}

function referenceOf(citation: Reference, topic: string): Element {
  const { n, path, name, title, page, changed } = citation;
  const parts = [
    title ? `${title} (${name})` : name,
    placeOf(citation, topic),
    changed && phrasesFor(topic)[changed],
  ];
  const url = pathToFileURL(path).href + (page ? `#page=${page}` : "");
  return { type: "reference", n, text: parts.filter(Boolean).join(", "), url };
}

export const blocksOf = ({ blocks }: Report["sections"][number], topic: string): Block[] =>
  blocks ?? [{ type: "note", text: phrasesFor(topic).pending }];

export function layoutOf(kind: ResearchKind, { title, sections, gaps, citations }: Report) {
  const phrases = phrasesFor(title);
  const heading = (text: string): Element => ({ type: "heading", text });
  const end: Element[] = [];
  if (gaps.length) end.push(heading(phrases.gaps), ...gaps.map((text) => ({ type: "item" as const, text })));
  else if (kind === "report" && sections.every(({ blocks }) => blocks))
    end.push(heading(phrases.gaps), { type: "note", text: phrases.noGaps });
  if (citations.length)
    end.push(heading(phrases.references), ...citations.map((each) => referenceOf(each, title)));
  return {
    head: { type: "title", text: title } as Element,
    body: sections.flatMap((section) => [heading(section.heading), ...blocksOf(section, title)]),
    end,
  };
}

export const marksOf = (citations: number[]): string => citations.map((n) => `[${n}]`).join("");
