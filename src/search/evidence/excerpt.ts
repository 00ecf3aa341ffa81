import { splitSentences } from "../../base/text/sentences.js";
import { estimateTokens } from "../../base/text/tokens.js";
import { type Concept, coverage, keysOf } from "../query/concepts.js";
import type { Contender } from "../ranking/contender.js";
import { GAP } from "../result.js";

/** In the units of `sizeOf`: about two sentences. Less is a scrap, which a model cannot place. */
export const LEAST_SIZE = 260;
/** How much of a sentence's chance of holding the answer the next one has for following it. */
export const RUN_ON = 0.3;
/** Trimming that would leave this share of a passage is not worth a gap in it. */
const NEARLY_WHOLE = 0.85;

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
  // One that holds all of the question's words is some 180 times likelier than one that holds none.
  const own = texts.map((text) => Math.exp(4 * coverage(keysOf(text), concepts)) - 0.7);
  // An answer often runs on from the sentence that matches, and a long sentence has more room for one.
  const odds = own.map(
    (value, i) => (value + RUN_ON * (own[i - 1] ?? 0) + 0.1 * (own[i + 1] ?? 0)) * Math.sqrt(tokens[i]!),
  );
  const total = odds.reduce((sum, value) => sum + value, 0) || 1;
  return texts.map((text, i) => ({ text, tokens: tokens[i]!, share: odds[i]! / total }));
}

const wordsSent = (excerpts: Excerpt[]) => excerpts.map((excerpt) => textOfRun([excerpt])).join(" ");

/** What the excerpts cost a model. */
export const tokensOf = (excerpts: Excerpt[]): number => estimateTokens(wordsSent(excerpts));

/** How much they say: UTF-8 bytes measure that about alike in English, Chinese and figures. */
export const sizeOf = (excerpts: Excerpt[]): number => Buffer.byteLength(wordsSent(excerpts));

export const whole = (contender: Contender, sentences: Sentence[]): Excerpt => ({
  contender,
  sentences,
  kept: sentences.map(() => true),
});

/** The sentences at one end of a passage, up to the first that brings them to `size`. */
export function edge(
  contender: Contender,
  sentences: Sentence[],
  side: "start" | "end",
  size: number,
): Excerpt {
  const excerpt = { contender, sentences, kept: sentences.map(() => false) };
  for (let n = 0; n < sentences.length && (n === 0 || sizeOf([excerpt]) < size); n++)
    excerpt.kept[side === "start" ? n : sentences.length - 1 - n] = true;
  return excerpt;
}

/** Keeps the sentences whose share of the answer is worth `price` a token, and enough beside them to make sense. */
export function trimmed(contender: Contender, sentences: Sentence[], price: number): Excerpt {
  const worth = (i: number) => sentences[i]!.share / (sentences[i]!.tokens || 1);
  const kept = sentences.map((_, i) => worth(i) >= price);
  const excerpt = { contender, sentences, kept };
  while (!kept.includes(true) || (kept.includes(false) && sizeOf([excerpt]) < LEAST_SIZE)) {
    const choices = [...kept.keys()].filter(
      (i) => !kept[i] && (kept[i - 1] || kept[i + 1] || !kept.includes(true)),
    );
    kept[choices.reduce((a, b) => (worth(b) > worth(a) ? b : a))] = true;
  }
  const all = whole(contender, sentences);
  return sizeOf([excerpt]) >= NEARLY_WHOLE * sizeOf([all]) ? all : excerpt;
}

/** The sentences that are likeliest to hold the answer, within `tokens` but always one, as running text. */
export function gistOf(contender: Contender, concepts: Concept[], tokens: number): string {
  const sentences = sentencesOf(contender, concepts);
  const matchOf = ({ share, tokens }: Sentence) => share / Math.sqrt(tokens || 1);
  const chosen = new Set<Sentence>();
  for (const sentence of sentences.toSorted((a, b) => matchOf(b) - matchOf(a)))
    if (!chosen.size || sentence.tokens <= tokens) {
      chosen.add(sentence);
      tokens -= sentence.tokens;
    }
  const kept = sentences.map((sentence) => chosen.has(sentence));
  return textOfRun([{ contender, sentences, kept }]).replaceAll(GAP, " ");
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
