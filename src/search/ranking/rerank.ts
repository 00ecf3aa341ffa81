import type { Reranker } from "../../inference/embedder.js";
import { textInContext } from "../../store/passage.js";
import { bestFirst, type Contender, isFrom, preferenceOf } from "./contender.js";
import type { Plan } from "./plan.js";

const MOST_READ = 20;
const FIRST_ROUND = 6;
const LATER_ROUND = 4;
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
 * Has a cross-encoder read the best contenders, a few at a time, until none of the rest could still be among
 * the `wanted` best. Sorts them again. It leaves them as they were if it throws.
 */
export async function rerank(
  contenders: Contender[],
  plan: Plan,
  reranker: Reranker,
  { topK: wanted = 1, signal }: { topK?: number; signal?: AbortSignal },
): Promise<void> {
  const shortlist = contenders
    .slice(0, MOST_READ)
    .filter(({ content }) => understands(reranker, content.language));
  if (!understands(reranker, plan.query.language) || !shortlist.length) return;

  const logits: number[] = [];
  while (logits.length < shortlist.length) {
    const bar = logits.map((logit, i) => blend(shortlist[i]!, logit)).sort((a, b) => b - a)[wanted - 1];
    if (bar !== undefined && blend(shortlist[logits.length]!, HOPEFUL_LOGIT) < bar) break;
    signal?.throwIfAborted();
    const round = shortlist.slice(logits.length, logits.length + (logits.length ? LATER_ROUND : FIRST_ROUND));
    logits.push(
      ...(await reranker.score(
        plan.query.question,
        round.map((contender) => textFor(contender, plan)),
      )),
    );
  }

  logits.forEach((logit, i) => (shortlist[i]!.logit = logit));
  // One that it did not read, being in another language or far down, gets the logit that its rank would suggest.
  logits.sort((a, b) => b - a);
  for (const [rank, contender] of contenders.entries())
    contender.score = blend(contender, contender.logit ?? logits[rank] ?? logits.at(-1)!);
  contenders.sort(bestFirst);
}

/** A passage of a named report is read under that name, which it rarely repeats. */
function textFor(contender: Contender, { sources }: Plan): string {
  const isMeant = sources.meant.some(isFrom(contender));
  const text = textInContext(contender.passage);
  const unsaid = isMeant ? sources.namingWords.filter((word) => !text.toLowerCase().includes(word)) : [];
  return unsaid.length ? `${unsaid.join(" ")}\n${text}` : text;
}
