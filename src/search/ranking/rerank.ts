import type { Reranker } from "../../inference/embedder.js";
import { textInContext, textOf } from "../../store/passage.js";
import { T } from "../t.js";
import { bestFirst, type Contender, preferenceOf } from "./contender.js";
import type { Plan } from "./plan.js";

const blend = (contender: Contender, logit: number) =>
  T.fusedW * contender.match + T.logitW * Math.max(logit, T.floor) + preferenceOf(contender);

/**
 * Has a cross-encoder read the best contenders, a few at a time, until none of the rest could still be among
 * the `wanted` best. Sorts them again. It leaves them as they were if it throws.
 */
export async function rerank(
  contenders: Contender[],
  plan: Plan,
  reranker: Reranker,
  wanted: number,
): Promise<void> {
  const understands = (language: string) => reranker.multilingual || language === "en";
  const shortlist = contenders.slice(0, T.most).filter(({ content }) => understands(content.language));
  if (!understands(plan.query.language) || !shortlist.length) return;

  const logits: number[] = [];
  while (logits.length < shortlist.length) {
    const bar = logits.map((logit, i) => blend(shortlist[i]!, logit)).sort((a, b) => b - a)[wanted - 1];
    if (bar !== undefined && blend(shortlist[logits.length]!, T.hope) < bar - T.margin) break;
    const round = shortlist.slice(logits.length, logits.length + (logits.length ? T.round + 1 : T.round));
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
function textFor({ passage, content }: Contender, { sources }: Plan): string {
  const isMeant = sources.meant.some(({ contentId }) => contentId === content.id);
  const text = T.bare ? textOf(passage) : textInContext(passage);
  const unsaid = isMeant ? sources.namingWords.filter((word) => !text.toLowerCase().includes(word)) : [];
  return unsaid.length ? `${unsaid.join(" ")}\n${text}` : text;
}
