import { splitSentences } from "../base/text/sentences.js";
import { estimateTokens } from "../base/text/tokens.js";
import type { Block, Document, Heading, Place, Table } from "../documents/document.js";
import type { Settings } from "../settings/settings.js";
import type { Chunk, Section } from "../store/passage.js";
import { Cut, pack, type Piece, piecesOf } from "./pack.js";

export type Chunking = Pick<Settings, "chunkTokens" | "chunkOverlap">;

export const chunkingName = ({ chunkTokens, chunkOverlap }: Chunking): string =>
  `${chunkTokens}+${chunkOverlap}`;

const MOST_CONTEXT_TOKENS = 40;
const MOST_TOPIC_CHARACTERS = 300;
const MOST_NOTE_CHARACTERS = 4000;
const MOST_SECTION_CHUNKS = 64;
/** A row stays whole up to this size. One that is longer is prose in a cell. */
const MOST_ROW_TOKENS = 1000;
/** A heading starts a new passage unless the one before would be less full than this. */
const LEAST_FILL_AT_HEADING = 0.25;

interface PlacedPiece extends Piece {
  headings: string[];
  row?: number;
}

/** Pieces that no passage may reach beyond: they share a page, and a table or a heading. */
interface Run {
  place: Place;
  head?: string[];
  pieces: PlacedPiece[];
}

/** Cuts a document into passages that end at sentences or headings and never leave their page. */
export function chunkDocument(
  { blocks, title = topicOf(blocks) }: Document,
  { chunkTokens, chunkOverlap }: Chunking,
): Section[] {
  const sections: Section[] = [];
  let joint = "";
  for (const run of runsOf(blocks, chunkTokens)) {
    const head = run.head?.join("\n") ?? "";
    const budget = Math.max(chunkTokens - estimateTokens(head), chunkTokens / 2);
    let overlap = "";
    for (const pieces of pack(run.pieces, budget)) {
      const text = pieces.map((piece) => piece.text).join("");
      const body = text.trimEnd();
      if (!body) continue;
      const { headings, row } = pieces.find(({ cut }) => cut !== Cut.afterHeading) ?? pieces.at(-1)!;
      const chunk: Chunk = {
        place: {
          ...run.place,
          ...(headings.length && { headings }),
          ...(row && { rows: [row, pieces.at(-1)!.row!] }),
        },
        context: [contextOf([title ?? "", ...headings], head || body), overlap].filter(Boolean).join("\n"),
        head,
        joint,
        body,
      };
      const section = sections.at(-1);
      if (section && section.length < MOST_SECTION_CHUNKS && samePlace(section[0]!.place, run.place))
        section.push(chunk);
      else sections.push([chunk]);
      joint = text.slice(body.length);
      overlap = chunkOverlap ? lastTokens(body, chunkOverlap) : "";
    }
  }
  return sections;
}

/** A short note without a title says what it is about in its first line. In a long text, that is just a line. */
function topicOf(blocks: Block[]): string | undefined {
  const [first] = blocks;
  const length = blocks.reduce(
    (sum, block) => sum + (block.kind === "table" ? Infinity : block.text.length),
    0,
  );
  const isLine =
    first?.kind === "paragraph" &&
    first.text.length < MOST_TOPIC_CHARACTERS &&
    splitSentences(first.text).length === 1;
  return isLine && length < MOST_NOTE_CHARACTERS ? first.text : undefined;
}

function runsOf(blocks: Block[], budget: number): Run[] {
  const runs: Run[] = [];
  let outline: Heading[] = [];
  for (const block of blocks) {
    if (block.kind === "heading") outline = [...outline.filter(({ level }) => level < block.level), block];
    const headings = outline.map(({ text }) => text);
    const { page, slide, sheet } = block;
    const place = { ...(page && { page }), ...(slide && { slide }), ...(sheet && { sheet }) };
    const last = runs.at(-1);
    const open = last && !last.head && samePlace(last.place, place) ? last : undefined;

    if (block.kind === "table" && block.rows.length) {
      // Headings right above a table belong to it.
      const above =
        open?.pieces.splice(open.pieces.findLastIndex(({ cut }) => cut !== Cut.afterHeading) + 1) ?? [];
      const titles = above
        .map(({ text }) => text)
        .join("")
        .split("\n")
        .filter(Boolean);
      runs.push({
        place,
        head: [...new Set([...titles, ...block.head])],
        pieces: rowPieces(block, budget).map((piece) => ({ ...piece, headings })),
      });
      continue;
    }
    const text = block.kind === "table" ? block.head.join("\n") : block.text;
    const pieces = piecesOf(`${text}\n\n`, budget).map((piece) => ({ ...piece, headings }));
    if (block.kind === "heading") for (const piece of pieces) piece.cut = Cut.afterHeading;
    else pieces.at(-1)!.cut = Cut.paragraph;
    if (open && !(block.kind === "heading" && isSubstantial(open, budget)))
      for (const piece of pieces) open.pieces.push(piece);
    else runs.push({ place, pieces });
  }
  return runs;
}

function rowPieces({ rows }: Table, budget: number): (Piece & { row?: number })[] {
  return rows.flatMap(({ text, number: row }) => {
    const whole = { text: `${text}\n`, tokens: estimateTokens(text), cut: Cut.sentence };
    return (whole.tokens <= MOST_ROW_TOKENS ? [whole] : piecesOf(whole.text, budget)).map((piece) => ({
      ...piece,
      row,
    }));
  });
}

function isSubstantial({ pieces }: Run, budget: number): boolean {
  let tokens = 0;
  return pieces.some(
    (piece) =>
      (tokens += piece.cut === Cut.afterHeading ? 0 : piece.tokens) >= budget * LEAST_FILL_AT_HEADING,
  );
}

const samePlace = (a: Place, b: Place) => a.page === b.page && a.slide === b.slide && a.sheet === b.sheet;

/** The title and the innermost headings that fit, less those that the passage itself opens with. */
function contextOf(names: string[], text: string): string {
  const opening = text.slice(0, 500).split("\n");
  const kept = [...new Set(names)].filter((name) => name && !opening.includes(name));
  while (kept.length > 2 && estimateTokens(kept.join(" ")) > MOST_CONTEXT_TOKENS) kept.splice(1, 1);
  return kept
    .map((name) =>
      pack(piecesOf(name, MOST_CONTEXT_TOKENS), MOST_CONTEXT_TOKENS)[0]!
        .map((piece) => piece.text)
        .join("")
        .trim(),
    )
    .join(" › ");
}

function lastTokens(text: string, tokens: number): string {
  const words = piecesOf(text, 0);
  let sum = 0;
  return words
    .slice(words.findLastIndex((word) => (sum += word.tokens) > tokens) + 1)
    .map((word) => word.text)
    .join("");
}
