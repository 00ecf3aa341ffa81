import type { CitedText, Doubt, Sentence } from "../answer.js";
import type { Evidence, Numbered } from "../evidence.js";
import { claimsIn } from "./claims.js";
import { type Match, Matcher } from "./matcher.js";
import { isHead, type Span } from "./spans.js";

/** A stretch of an answer. With `spans` it is a sentence that rests on them. */
export interface Stretch {
  text: string;
  spans?: Span[];
  doubt?: Doubt;
}

/** For each passage, its words from the first of these spans to the last that lies in the same unbroken piece. */
function quotesOf(spans: Span[]): (Numbered & { quote: string })[] {
  const quotes = new Map<number, Numbered & { quote: string }>();
  // A row says more than the head of its table.
  for (const { piece } of spans.toSorted((a, b) => Number(isHead(a)) - Number(isHead(b))))
    for (const [i, source] of piece.sources.entries()) {
      if (quotes.has(source.n)) continue;
      const own = spans.filter((span) => span.piece === piece);
      const [start, end] = [
        Math.min(...own.map(({ start }) => start)),
        Math.max(...own.map(({ end }) => end)),
      ];
      quotes.set(source.n, { ...source, quote: piece.inputs?.[i]?.text ?? piece.text.slice(start, end) });
    }
  return [...quotes.values()].sort((a, b) => a.n - b.n);
}

/** Joins stretches into an answer, with each sentence's marks after it. */
export function assemble(stretches: Stretch[]): CitedText {
  let answer = "";
  const sentences: Sentence[] = [];
  for (const { text, spans, doubt } of stretches) {
    const start = answer.length;
    answer += text;
    if (!spans) continue;
    const quotes = quotesOf(spans);
    const citations = quotes.map(({ n }) => n);
    sentences.push({
      text,
      start,
      end: answer.length,
      citations,
      quotes: quotes.map(({ quote }) => quote),
      supported: !doubt,
      ...(doubt && { doubt }),
    });
    if (citations.length) answer += ` ${citations.map((n) => `[${n}]`).join("")}`;
  }
  const citations = quotesOf(stretches.flatMap(({ spans = [] }) => spans)).map(({ n, passage, quote }) => {
    const { path, title, page, slide, sheet, rows, headings } = passage;
    return { n, path, title, page, slide, sheet, rows, headings, quote };
  });
  return { answer, sentences, citations };
}

/** Ties each sentence of an answer to the evidence as it is written, whatever the model cited. */
export class Citer {
  private readonly matcher: Matcher;
  private readonly matches = new Map<string, Match>();

  constructor(
    private readonly evidence: Evidence,
    question: string,
  ) {
    this.matcher = new Matcher(evidence.pieces, question);
  }

  cite(written: string, final: boolean): CitedText {
    const { text, claims } = claimsIn(written, final);
    const stretches: Stretch[] = [];
    let read = 0;
    for (const { start, end, hints } of claims) {
      const sentence = text.slice(start, end);
      const key = `${this.evidence.pieces.length} ${hints.join()} ${sentence}`;
      if (!this.matches.has(key)) this.matches.set(key, this.matcher.match(sentence, hints));
      stretches.push({ text: text.slice(read, start) }, { text: sentence, ...this.matches.get(key) });
      read = end;
    }
    return assemble([...stretches, { text: text.slice(read) }]);
  }
}
