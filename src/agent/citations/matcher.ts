import { languageOf } from "../../base/text/language.js";
import { splitSentences } from "../../base/text/sentences.js";
import { isUnspaced } from "../../base/text/words.js";
import type { Doubt } from "../answer.js";
import type { Piece } from "../evidence.js";
import { doubtAbout } from "./doubts.js";
import { agrees, type Figure, figuresIn, scalesIn, withoutFigures } from "./figures.js";
import { seamsOf, shareKnown, termsOf } from "./terms.js";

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

export interface Match {
  /** What the sentence rests on, the closest first. Empty when it has no source. */
  spans: Span[];
  doubt?: Doubt;
}

/** Something that a sentence says: a term or a figure, the spans that have it, and how telling that is. */
interface Feature {
  holders: Set<Span>;
  weight: number;
  /** It is a term that the question did not supply, and so calls for a span that has it. */
  calls: boolean;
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

const surroundingsOf = ({ text, head, sources }: Piece) =>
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

  /**
   * The evidence's sentences that share most with the question, the closest first, and what follows a heading.
   * The words of `stressed`, such as a follow-up's own, count three times.
   */
  closestToQuestion(most: number, stressed = ""): Span[] {
    this.readNewPieces();
    const features = this.featuresOf([...this.asked, ...termsOf(`${stressed} ${stressed}`)], []);
    // The search has ranked the passages, and knows more than words.
    const scoreOf = (span: Span) =>
      gainOf(span, features) * (0.5 + (span.piece.sources[0]?.passage.score ?? 0));
    const scored = this.spans
      .filter((span) => !isHead(span))
      .map((span) => ({ span, score: scoreOf(span) }))
      .sort((a, b) => b.score - a.score);
    const close = scored.filter(({ score }) => score >= scored[0]!.score * 0.6).map(({ span }) => span);
    // A heading only names the subject, and the answer comes after it.
    const heading = close[0] && isHeading(close[0]) ? close[0] : undefined;
    const following = this.spans.filter(
      ({ piece, start }) => piece === heading?.piece && !piece.head && start > heading.start,
    );
    const telling = [...new Set([...close, ...following])].filter((span) => !isHeading(span));
    return (telling.length ? telling : close).slice(0, most);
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
    const feature = (has: (span: Span) => boolean, importance: number, calls = false) => {
      const holders = new Set(this.spans.filter(has));
      return {
        holders,
        calls,
        weight: importance * Math.log(2 + this.spans.length / (holders.size || this.spans.length)),
      };
    };
    return [
      ...terms.map((term) =>
        feature(
          (span) => span.terms.has(term),
          isUnspaced(term) ? 0.3 * term.length : 1,
          !this.asked.has(term),
        ),
      ),
      ...figures.filter(isMatchedByValue).map((figure) => feature((span) => holds(span, figure), 1)),
    ];
  }

  private readNewPieces(): void {
    for (const piece of this.pieces.slice(this.piecesRead)) this.spans.push(...spansOf(piece));
    this.piecesRead = this.pieces.length;
  }
}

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

const isHeading = ({ piece, text }: Span) =>
  piece.sources.some(({ passage: { title, headings = [] } }) => [title, ...headings].includes(text));

const holds = ({ figures, scales }: Span, claimed: Figure) =>
  figures.some((figure) => agrees(claimed, figure, scales));

const isHinted = ({ piece }: Span, hints: number[]) => piece.sources.some(({ n }) => hints.includes(n));

const gainOf = (span: Span, features: Feature[]) =>
  features.reduce((sum, { holders, weight }) => sum + (holders.has(span) ? weight : 0), 0);
