import type { Piece } from "../evidence.js";
import { gainOf, isHead, type Span, spansOf, termFeature } from "./spans.js";
import { termsOf } from "./terms.js";

/** Of the closest sentence's score. */
const LEAST_SHARE = 0.6;

/**
 * The evidence's sentences that share most with the question, the closest first, and what follows a heading.
 * The words of `stressed`, such as a follow-up's own, count three times, and a sentence must have one if any does.
 */
export function closestSentences(pieces: Piece[], question: string, most: number, stressed = ""): Span[] {
  const own = termsOf(stressed);
  const terms = [...new Set(termsOf(question)), ...own, ...own];
  const spans = pieces.flatMap(spansOf).map(withWordsAbove);
  const features = terms.map((term) => termFeature(spans, term));
  // The search has ranked the passages, and knows more than words.
  const scoreOf = (span: Span) =>
    gainOf(span, features) * (0.5 + (span.piece.sources[0]?.passage.score ?? 0));
  const body = spans.filter((span) => !isHead(span));
  const answering = body.filter((span) => own.some((term) => term.length > 1 && span.terms.has(term)));
  const scored = (answering.length ? answering : body)
    .map((span) => ({ span, score: scoreOf(span) }))
    .sort((a, b) => b.score - a.score);
  const close = scored
    .filter(({ score }) => score >= scored[0]!.score * LEAST_SHARE)
    .map(({ span }) => span)
    .filter((span, _, all) => !isOtherRow(span, all, terms));
  // A heading only names the subject, and the answer comes after it.
  const heading = close[0] && isHeading(close[0]) ? close[0] : undefined;
  const following = spans.filter(
    ({ piece, start }) => piece === heading?.piece && !piece.head && start > heading.start,
  );
  // The sentence that names a flat shares most with a question about its deposit, but another gives that.
  const unmet = features.filter(
    ({ holders }, i) => terms[i]!.length > 1 && !close.some((span) => holders.has(span)),
  );
  const rest = body
    .filter((span) => !isHeading(span) && gainOf(span, unmet) && pathOf(span) === pathOf(close[0]!))
    .sort((a, b) => gainOf(b, unmet) - gainOf(a, unmet));
  const telling = [...close, ...rest.slice(0, 1), ...following].filter((span) => !isHeading(span));
  return distinct(telling.length ? telling : close).slice(0, most);
}

/** Every row has its head's words. One with no more of the question is about something else, if another has more. */
function isOtherRow({ piece, text }: Span, rows: Span[], terms: string[]): boolean {
  const hasOwn = (row: string) => termsOf(row).some((term) => term.length > 1 && terms.includes(term));
  return (
    piece.head !== "" &&
    !hasOwn(text) &&
    rows.some((row) => row.piece.head === piece.head && hasOwn(row.text))
  );
}

const pathOf = ({ piece }: Span) => piece.sources[0]?.passage.path;

/** Two searches can bring stretches of a file that overlap. */
export function distinct(spans: Span[]): Span[] {
  const keys = spans.map((span) => `${pathOf(span)}\n${span.text}`);
  return spans.filter((_, i) => keys.indexOf(keys[i]!) === i);
}

/** A table's row says what its head does, too. */
const withWordsAbove = (span: Span): Span => ({
  ...span,
  terms: new Set([...span.terms, ...termsOf(span.piece.head)]),
});

/** A passage lists only the headings that it starts under. Later ones are short paragraphs without a stop. */
const isHeading = ({ piece, text, start, end }: Span) =>
  piece.sources.some(({ passage: { title, headings = [] } }) => [title, ...headings].includes(text)) ||
  (!piece.head &&
    /^[^\p{P}\d]{1,40}$/u.test(text) &&
    (start === 0 || piece.text.endsWith("\n\n", start)) &&
    piece.text.startsWith("\n\n", end));
