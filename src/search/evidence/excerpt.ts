import { splitSentences } from "../../base/text/sentences.js";
import { estimateTokens } from "../../base/text/tokens.js";
import { type Concept, coverage, keysOf } from "../query/concepts.js";
import type { Contender } from "../ranking/contender.js";
import { GAP } from "../result.js";
import { T } from "../t.js";

/** A sentence, or a table's row. */
export interface Sentence {
  text: string;
  tokens: number;
  /** If the passage holds the answer, the chance that this sentence does. */
  share: number;
}

/** A passage, and which of its sentences are sent. */
export interface Excerpt {
  contender: Contender;
  sentences: Sentence[];
  kept: boolean[];
}

export function sentencesOf({ passage }: Contender, concepts: Concept[]): Sentence[] {
  const texts = passage.head ? passage.body.split(/(?<=\n)/) : splitSentences(passage.body);
  const tokens = texts.map(estimateTokens);
  const own = texts.map((text) => Math.exp(T.kappa * coverage(keysOf(text), concepts)) - 0.7);
  // An answer often runs on from the sentence that matches, and a long sentence has more room for one.
  const odds = own.map(
    (value, i) =>
      (value + T.spill * (own[i - 1] ?? 0) + (T.spill / 3) * (own[i + 1] ?? 0)) * Math.sqrt(tokens[i]!),
  );
  const total = odds.reduce((sum, value) => sum + value, 0) || 1;
  return texts.map((text, i) => ({ text, tokens: tokens[i]!, share: odds[i]! / total }));
}

const keptTokens = (sentences: Sentence[], kept: boolean[]) =>
  sentences.reduce((sum, { tokens }, i) => sum + (kept[i] ? tokens : 0), 0);

export const tokensOf = ({ contender, sentences, kept }: Excerpt): number =>
  keptTokens(sentences, kept) + estimateTokens(contender.passage.head);

export const whole = (contender: Contender, sentences: Sentence[]): Excerpt => ({
  contender,
  sentences,
  kept: sentences.map(() => true),
});

/** Keeps the sentences whose share of the answer is worth `price` a token, and enough beside them to make sense. */
export function trimmed(contender: Contender, sentences: Sentence[], price: number): Excerpt {
  const worth = (i: number) => sentences[i]!.share / (sentences[i]!.tokens || 1);
  const kept = sentences.map((_, i) => worth(i) >= price);
  while (kept.includes(false) && tokensOf({ contender, sentences, kept }) < T.min) {
    const choices = [...kept.keys()].filter(
      (i) => !kept[i] && (kept[i - 1] || kept[i + 1] || !kept.includes(true)),
    );
    kept[choices.reduce((a, b) => (worth(b) > worth(a) ? b : a))] = true;
  }
  if (!kept.includes(true)) kept[[...kept.keys()].reduce((a, b) => (worth(b) > worth(a) ? b : a))] = true;
  const all = whole(contender, sentences);
  return keptTokens(sentences, kept) >= T.whole * keptTokens(sentences, all.kept)
    ? all
    : { contender, sentences, kept };
}

/** The words of consecutive excerpts as one text. A table's head comes once, however little of the table is left. */
export function textOfRun(run: Excerpt[]): string {
  let text = "";
  let isContinuous = false;
  for (const { contender, sentences, kept } of run)
    for (const [i, sentence] of sentences.entries()) {
      if (kept[i] && isContinuous) text += (i ? "" : contender.passage.joint) + sentence.text;
      else if (kept[i]) text = (text && text.trimEnd() + GAP) + sentence.text;
      isContinuous = kept[i]!;
    }
  const { head } = run[0]!.contender.passage;
  return (head && `${head}\n`) + text.trimEnd();
}
