import type { Place } from "../documents/document.js";

export interface PassagePlace extends Place {
  /** The first and last row of a sheet. */
  rows?: [number, number];
  /** Outermost first. */
  headings?: string[];
}

/** A piece of a document. Its bodies, each after its joint, are the document's text from start to end. */
export interface Chunk {
  place: PassagePlace;
  /** What helps to find the passage but is not part of it: the document's title and the headings above it. */
  context: string;
  /** For rows of a table, the lines that explain them. Otherwise empty. */
  head: string;
  /** The white space between the passage before and this one. */
  joint: string;
  body: string;
}

/** Consecutive chunks that are ranked as a whole too: a page, a slide, or a short document. */
export type Section = Chunk[];

export interface StoredPassage extends Chunk {
  id: number;
  contentId: number;
  sectionId: number;
}

/** The document's own words. */
export const textOf = ({ head, body }: Pick<Chunk, "head" | "body">): string =>
  head ? `${head}\n${body}` : body;

/** What the embedder and the reranker read. */
export const textInContext = (chunk: Pick<Chunk, "context" | "head" | "body">): string =>
  chunk.context ? `${chunk.context}\n${textOf(chunk)}` : textOf(chunk);
