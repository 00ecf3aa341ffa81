import { assemble } from "../agent/citations/citer.js";
import { isHead, Matcher, type Span } from "../agent/citations/matcher.js";
import { termsOf } from "../agent/citations/terms.js";
import type { Piece } from "../agent/evidence.js";
import type { Statement } from "./research.js";
import { oneLine } from "./roles/role.js";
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

/** The sentences that come closest to a question. With `spread`, each passage's best goes before any one's second. */
export function extracts(pieces: Piece[], question: string, most: number, spread: boolean): Statement[] {
  const groups = new Map<number | undefined, Piece[]>();
  for (const piece of pieces) {
    const key = spread ? piece.sources[0]?.n : 0;
    groups.set(key, [...(groups.get(key) ?? []), piece]);
  }
  const ranked = [...groups.values()]
    .flatMap((group) =>
      new Matcher(group, question)
        .closestToQuestion(most)
        .filter((span) => isTelling(span) && (!spread || bearsOn(question, span.text)))
        .map((span, rank) => ({ span, rank })),
    )
    .sort((a, b) => a.rank - b.rank);
  const best = Math.max(...ranked.map(({ span }) => shareIn(question, span.text)));
  const close = ranked.filter(({ span }) => !spread || shareIn(question, span.text) >= LEAST_OF_BEST * best);
  return withoutRepeats(close, ({ span }) => span.text)
    .slice(0, most)
    .map(({ span }) => quotationOf(span));
}

export const isTelling = (span: Span): boolean =>
  !isHead(span) && termsOf(span.text).length >= LEAST_TERMS && !/[?？]$/.test(span.text);
