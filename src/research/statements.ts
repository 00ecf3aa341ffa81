import { assemble } from "../agent/citations/citer.js";
import type { Figure } from "../agent/citations/figures.js";
import { closestSentences } from "../agent/citations/closest.js";
import { isHead, type Span, spansOf } from "../agent/citations/spans.js";
import { termsOf } from "../agent/citations/terms.js";
import type { Piece } from "../agent/evidence.js";
import { oneLine } from "../base/text/sentences.js";
import type { Statement } from "./research.js";
import { bearsOn, shareIn, withoutRepeats } from "./wording.js";

/** Fewer make a label or a scrap. */
const LEAST_TERMS = 2;
/** How much of the question a sentence must have, as a share of what the best has. */
const LEAST_OF_BEST = 0.6;

export function statementOf(text: string, spans: Span[]): Statement {
  const sources = assemble([{ text, spans }]).citations.map(({ n, ...source }) => source);
  return { text: oneLine(text), sources };
}

export const quotationOf = (span: Span): Statement => ({ ...statementOf(span.text, [span]), quoted: true });

interface Choice {
  most: number;
  /** Each passage's best goes before any one's second. */
  spread: boolean;
  /** Of a passage's close sentences, those with an amount go first. */
  figuresFirst?: boolean;
}

/** The sentences that come closest to a question. */
export function extracts(
  pieces: Piece[],
  question: string,
  { most, spread, figuresFirst }: Choice,
): Statement[] {
  const comesFirst = ({ span }: { span: Span }) =>
    Number(Boolean(figuresFirst) && amountsOf(span).length > 0);
  const groups = new Map<number | undefined, Piece[]>();
  for (const piece of pieces) {
    const key = spread ? piece.sources[0]?.n : 0;
    groups.set(key, [...(groups.get(key) ?? []), piece]);
  }
  const ranked = [...groups.values()]
    .flatMap((group) =>
      closestSentences(group, question, most)
        .map(underHeading)
        .filter(({ span, words }) => isTelling(span) && (!spread || bearsOn(question, words)))
        .sort((a, b) => comesFirst(b) - comesFirst(a))
        .map(({ span, words }, rank) => ({ span, rank, share: shareIn(question, words) })),
    )
    .sort((a, b) => a.rank - b.rank);
  const best = Math.max(...ranked.map(({ share }) => share));
  const close = ranked.filter(({ share }) => !spread || share >= LEAST_OF_BEST * best);
  return withoutRepeats(close, ({ span }) => span.text)
    .slice(0, most)
    .map(({ span }) => quotationOf(span));
}

/** A short line with no figure and no full stop only names a subject, and the sentence after it says something. */
function underHeading(span: Span): { span: Span; words: string } {
  const isHeading = span.text.length < 60 && !/[.!:|。！：]/.test(span.text) && !span.figures.length;
  const next = isHeading ? spansOf(span.piece).find(({ start }) => start > span.start) : undefined;
  const heading = span.piece.sources[0]?.passage.headings?.at(-1);
  const isFirst = heading && span.piece.text.slice(0, span.start).trim().endsWith(heading);
  return { span: next ?? span, words: [isFirst ? heading : "", span.text, next?.text].join("\n") };
}

export const amountsOf = ({ figures }: Span): Figure[] =>
  figures.filter(({ kind, spelt, value }) => kind !== "year" && !(spelt && value === 1));

export const isTelling = (span: Span): boolean =>
  !isHead(span) && termsOf(span.text).length >= LEAST_TERMS && !/[?？]$/.test(span.text);
