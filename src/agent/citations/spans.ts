import { splitSentences } from "../../base/text/sentences.js";
import { isUnspaced } from "../../base/text/words.js";
import type { Piece } from "../evidence.js";
import { type Figure, figuresIn, scalesIn } from "./figures.js";
import { termsOf } from "./terms.js";

/** One sentence of the evidence. */
export interface Span {
  piece: Piece;
  start: number;
  end: number;
  text: string;
  terms: Set<string>;
  figures: Figure[];
  scales: number[];
}

/** Something that a text says: a term or a figure, the spans that have it, and how telling that is. */
export interface Feature {
  holders: Set<Span>;
  weight: number;
  /** It is a term that the question did not supply, and so calls for a span that has it. */
  calls?: boolean;
}

export const surroundingsOf = ({ text, head, sources }: Piece) =>
  [
    ...sources.flatMap(({ name, passage: { title, sheet, headings = [], text } }) => [
      name,
      title,
      sheet,
      ...headings,
      text,
    ]),
    head,
    text,
  ].join("\n");

export function spansOf(piece: Piece): Span[] {
  const scales = scalesIn(surroundingsOf(piece));
  let end = 0;
  return splitSentences(piece.text).map((sentence) => {
    const [start, text] = [end, sentence.trimEnd()];
    end += sentence.length;
    const terms = new Set(termsOf(text));
    return { piece, start, end: start + text.length, text, terms, figures: figuresIn(text), scales };
  });
}

export const isHead = ({ piece }: Span): boolean => piece.head.includes(piece.text);

export function featureOf(spans: Span[], has: (span: Span) => boolean, importance = 1): Feature {
  const holders = new Set(spans.filter(has));
  return { holders, weight: importance * Math.log(2 + spans.length / (holders.size || spans.length)) };
}

export const termFeature = (spans: Span[], term: string): Feature =>
  featureOf(spans, (span) => span.terms.has(term), isUnspaced(term) ? 0.3 * term.length : 1);

export const gainOf = (span: Span, features: Feature[]): number =>
  features.reduce((sum, { holders, weight }) => sum + (holders.has(span) ? weight : 0), 0);
