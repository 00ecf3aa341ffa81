import { estimateTokens } from "../../base/text/tokens.js";
import type { Reranker } from "../../inference/embedder.js";
import { textInContext } from "../../store/passage.js";
import { gistOf } from "../evidence/excerpt.js";
import { keysOf } from "../query/concepts.js";
import { bestFirst, type Contender, isFrom, preferenceOf } from "./contender.js";
import type { Plan } from "./plan.js";

const MOST_READ = 30;
/** Within these bounds, as many as are wanted: a gist tells whether a passage may win, but ranks it poorly. */
const READ_WHOLE = { least: 6, most: 20 };
/** Gists stop here. The cross-encoder's time follows the tokens that it reads, the question's with every passage. */
const MOST_TOKENS = 1850;
const GIST_TOKENS = 40;
/** The marks around the question and the passage. */
const FRAME_TOKENS = 3;
const WEIGHT = { match: 0.3, logit: 0.65 };
/** Below this, a logit says no more than "unrelated". */
const LEAST_LOGIT = -8;
/** About the most that the cross-encoder gives a passage which fusion ranked low. */
const HOPEFUL_LOGIT = 7;

const blend = (contender: Contender, logit: number) =>
  WEIGHT.match * contender.match + WEIGHT.logit * Math.max(logit, LEAST_LOGIT) + preferenceOf(contender);

export const understands = (reranker: Reranker, language: string): boolean =>
  reranker.multilingual || language === "en";

/**
 * Has a cross-encoder read the best contenders whole, and then the gist of those that could still be among the
 * `wanted` best. Sorts them again. It leaves them as they were if it throws.
 */
export async function rerank(
  contenders: Contender[],
  plan: Plan,
  reranker: Reranker,
  { topK: wanted = 1, signal }: { topK?: number; signal?: AbortSignal },
): Promise<void> {
  signal?.throwIfAborted();
  const shortlist = contenders
    .slice(0, MOST_READ)
    .filter(({ content }) => understands(reranker, content.language));
  if (!understands(reranker, plan.query.language) || !shortlist.length) return;

  const { question } = plan.query;
  const leading = shortlist.slice(0, Math.min(Math.max(wanted, READ_WHOLE.least), READ_WHOLE.most));
  let tokens = 0;
  const spend = (text: string) => (tokens += estimateTokens(question) + estimateTokens(text) + FRAME_TOKENS);

  const wholes = leading.map((contender) => underSource(textInContext(contender.passage), contender, plan));
  wholes.forEach(spend);
  const logits = await reranker.score(question, wholes);
  signal?.throwIfAborted();

  const bar = logits.map((logit, i) => blend(leading[i]!, logit)).sort((a, b) => b - a)[wanted - 1];
  const gists: string[] = [];
  for (const contender of shortlist.slice(leading.length)) {
    if (blend(contender, HOPEFUL_LOGIT) < (bar ?? -Infinity)) break;
    const gist = underSource(gistInContext(contender, plan), contender, plan);
    if (spend(gist) > MOST_TOKENS) break;
    gists.push(gist);
  }
  logits.push(...(await reranker.score(question, gists)));

  logits.forEach((logit, i) => (shortlist[i]!.logit = logit));
  // One that it did not read, being in another language or far down, gets the logit that its rank would suggest.
  logits.sort((a, b) => b - a);
  for (const [rank, contender] of contenders.entries())
    contender.score = blend(contender, contender.logit ?? logits[rank] ?? logits.at(-1)!);
  contenders.sort(bestFirst);
}

/** The title and headings come too where they supply a word of the question. */
function gistInContext(contender: Contender, { concepts, subject, related }: Plan): string {
  const { context } = contender.passage;
  const gist = gistOf(contender, [...subject, ...related], GIST_TOKENS);
  const [inGist, inContext] = [keysOf(gist), keysOf(context)];
  const helps = concepts.some(({ key }) => inContext.includes(key) && !inGist.includes(key));
  return helps ? `${context}\n${gist}` : gist;
}

/** A passage of a named report is read under that name, which it rarely repeats. */
function underSource(text: string, contender: Contender, { sources }: Plan): string {
  const isMeant = sources.meant.some(isFrom(contender));
  const unsaid = isMeant ? sources.namingWords.filter((word) => !text.toLowerCase().includes(word)) : [];
  return unsaid.length ? `${unsaid.join(" ")}\n${text}` : text;
}
