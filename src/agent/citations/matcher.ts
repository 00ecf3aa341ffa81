import { languageOf } from "../../base/text/language.js";
import type { Doubt } from "../answer.js";
import type { Piece } from "../evidence.js";
import { doubtAbout } from "./doubts.js";
import { agrees, type Figure, figuresIn, withoutFigures } from "./figures.js";
import {
  type Feature,
  featureOf,
  gainOf,
  isHead,
  type Span,
  spansOf,
  surroundingsOf,
  termFeature,
} from "./spans.js";
import { seamsOf, shareKnown, termsOf } from "./terms.js";

export interface Match {
  /** What the sentence rests on, the closest first. Empty when it has no source. */
  spans: Span[];
  doubt?: Doubt;
}

const MOST_SPANS = 4;
/** What a further span must add, as a share of the sentence: from the same passage, and from another. */
const LEAST_GAIN = { near: 0.1, far: 0.2 };
/** The share of a sentence's terms that its source must have, and of those that the question did not supply.
 * Less will do where all that is missing restates the question. */
const LEAST_SHARE = { all: 0.5, new: 0.4, restated: 0.2 };
/** The model's own citation only settles a close call. */
const HINT_BONUS = 1.1;

const NO_SOURCE: Match = { spans: [], doubt: { kind: "no-source", words: [] } };

/** "Two" and "thirty" are matched as the words that they are, and 四千五百 by its value. */
const isMatchedByValue = ({ spelt, value }: Figure) => !spelt || value > 100;

function wordingOf(text: string): { terms: string[]; figures: Figure[] } {
  const figures = figuresIn(text);
  const blanked = withoutFigures(text, figures.filter(isMatchedByValue));
  return { terms: [...new Set(termsOf(blanked))], figures };
}

/** Finds the words of the evidence that a sentence rests on, with no model. */
export class Matcher {
  private readonly spans: Span[] = [];
  private readonly asked: Set<string>;
  private piecesRead = 0;

  /** `pieces` may grow between matches. */
  constructor(
    private readonly pieces: Piece[],
    private readonly question: string,
  ) {
    this.asked = new Set(termsOf(question));
  }

  /** `hints` are the numbers that the model cited for the sentence. */
  match(sentence: string, hints: number[] = []): Match {
    this.readNewPieces();
    const { terms, figures } = wordingOf(sentence);
    const closest = this.closestSpans(terms, figures, hints);
    const spans = this.resultsBehind(terms, figures, closest) ?? closest;
    if (!spans.length) return NO_SOURCE;

    const words = spans.map(({ text }) => text).join("\n");
    const around = [...new Set(spans.map(({ piece }) => piece))].map(surroundingsOf).join("\n");
    const language = languageOf(sentence);
    // A translation shares only figures and names with its source, so only those can be checked.
    const translated =
      language !== languageOf(spans[0]!.piece.text) &&
      terms.length > 3 &&
      (language === "en" ? /\p{Script=Han}/u.test(words) : language !== languageOf(around));
    const known = new Set(termsOf(around));
    const isSeam = seamsOf(sentence);
    const fresh = terms.filter((term) => !this.asked.has(term) && (known.has(term) || !isSeam(term)));
    const hasFigure = spans.some((span) => figures.some((figure) => holds(span, figure)));
    const isFreshKnown = fresh.length ? shareKnown(fresh, known) >= 0.8 : hasFigure;
    const isClose = translated
      ? hasFigure || spans.some((span) => isHinted(span, hints))
      : (shareKnown(terms, known) >= LEAST_SHARE.all ||
          (isFreshKnown && shareKnown(terms, known) >= LEAST_SHARE.restated)) &&
        (shareKnown(fresh, known) >= LEAST_SHARE.new || (hasFigure && fresh.length < 3));
    if (!isClose) return NO_SOURCE;
    const { piece } = spans.find((span) => !isHead(span)) ?? spans[0]!;
    return {
      spans,
      doubt: doubtAbout(sentence, { words, around, question: this.question, piece }, translated),
    };
  }

  /** Takes the span that explains most of the sentence, then any that explains much of the rest. */
  private closestSpans(terms: string[], figures: Figure[], hints: number[]): Span[] {
    let unexplained = this.featuresOf(terms, figures);
    const total = unexplained.reduce((sum, { weight }) => sum + weight, 0);
    const chosen: Span[] = [];
    while (chosen.length < MOST_SPANS) {
      let best: { span: Span; score: number } | undefined;
      for (const span of new Set(unexplained.flatMap(({ holders }) => [...holders]))) {
        const gain = gainOf(span, unexplained) / total;
        // A figure alone calls for no unrelated span, or any figure nearby would excuse a wrong one.
        const isCalledFor =
          unexplained.some(({ holders, calls }) => calls && holders.has(span)) ||
          (figures.length > 0 && shareKnown(terms, span.terms) >= LEAST_SHARE.all);
        if (chosen.length && !isCalledFor) continue;
        const isNear = chosen.some(({ piece }) => piece.sources[0]?.n === span.piece.sources[0]?.n);
        if (chosen.length && gain < LEAST_GAIN[isNear ? "near" : "far"]) continue;
        const score = gain * (isNear || isHinted(span, hints) ? HINT_BONUS : 1) - span.terms.size * 1e-5;
        if (!best || score > best.score) best = { span, score };
      }
      if (!best) break;
      const { span } = best;
      chosen.push(span);
      unexplained = unexplained.filter(({ holders }) => !holders.has(span));
    }
    return chosen;
  }

  /** A computed figure rests on its result alone. Beside it, the words that gave the input would seem to contradict it. */
  private resultsBehind(terms: string[], figures: Figure[], closest: Span[]): Span[] | undefined {
    const isResult = ({ piece }: Span) => Boolean(piece.inputs?.length);
    const results = this.spans
      .filter(isResult)
      .sort((a, b) => shareKnown(terms, b.terms) - shareKnown(terms, a.terms));
    const behind = figures
      .filter((figure) => !closest.some((span) => !isResult(span) && holds(span, figure)))
      .flatMap((figure) => results.find((span) => holds(span, figure)) ?? []);
    return behind.length ? [...new Set(behind)] : undefined;
  }

  private featuresOf(terms: string[], figures: Figure[]): Feature[] {
    return [
      ...terms.map((term) => ({ ...termFeature(this.spans, term), calls: !this.asked.has(term) })),
      ...figures
        .filter(isMatchedByValue)
        .map((figure) => featureOf(this.spans, (span) => holds(span, figure))),
    ];
  }

  private readNewPieces(): void {
    for (const piece of this.pieces.slice(this.piecesRead)) this.spans.push(...spansOf(piece));
    this.piecesRead = this.pieces.length;
  }
}

const holds = ({ figures, scales }: Span, claimed: Figure) =>
  figures.some((figure) => agrees(claimed, figure, scales));

const isHinted = ({ piece }: Span, hints: number[]) => piece.sources.some(({ n }) => hints.includes(n));
