import { isTiny } from "../../inference/chat/chat-model.js";
import { termsOf } from "../citations/terms.js";
import { type Tool, Toolbox } from "../loop/tool.js";
import { misses, questionsOf, standsAlone } from "../question/follow-up.js";
import { ownWords } from "../question/own-words.js";
import { rewritten } from "../question/rewrite.js";
import type { Asking } from "./reply.js";

/** A share of the evidence that leaves room for no second passage, which might be another contract's same clause. */
const ONLY_THE_BEST = 0.01;

/**
 * The search that comes before any answer. Gives its queries, and the passages of all, which together are no longer
 * than one question's.
 */
export async function searchFirst(asking: Asking, tools: Tool[], topic?: string) {
  const { reading } = asking;
  const { focus } = asking.input;
  const question = questionsOf(asking.input).at(-1)!;
  const queries = await queriesFor(asking, tools, topic);
  const share = queries.length > 1 ? 1 / queries.length : undefined;
  const found = [];
  let isWeak = false;
  for (const query of queries) {
    found.push({ query, numbered: await reading.search(query, "app", { share, focus }) });
    // The user's own words lead only if they say enough, and find something.
    if (query === question)
      isWeak = !reading.onTopic || termsOf(question).filter(({ length }) => length > 1).length < 2;
  }
  if (isWeak) found.sort((a, b) => Number(a.query === question) - Number(b.query === question));
  // A rewrite that spells out whose deposit is meant may find only the clause that names the parties.
  const evidence = reading.evidence.pieces.map(({ text }) => text).join("\n");
  if (!topic && !queries.includes(question) && misses(evidence, question))
    found.push({
      query: question,
      numbered: await reading.search(question, "app", { share: ONLY_THE_BEST, focus }),
    });
  // Each query's best passage comes before any query's second.
  const passages = found
    .flatMap(({ numbered }) => numbered.map((passage, rank) => ({ ...passage, rank })))
    .filter(({ isNew }) => isNew)
    .sort((a, b) => a.rank - b.rank);
  return { queries, passages: reading.withoutRepeats(passages) };
}

/** A rewrite takes seconds on a laptop, and a search a tenth of one. */
async function queriesFor(asking: Asking, tools: Tool[], topic?: string): Promise<string[]> {
  const { input, model, reading, recorder } = asking;
  const own = (question: string) => ownWords({ ...input, question }, (asked) => reading.namesIn(asked));
  if (!input.history.length || !model || isTiny(model.info)) return own(topic ?? input.question);
  if (!(await standsAlone(input.question, () => reading.trial(input.question, input.focus))))
    return (await rewritten({ ...asking, model }, input, new Toolbox(tools))) ?? own(input.question);
  recorder.decide(
    "search-own-words",
    "The question needs no rewriting: it is clearly answered as it stands.",
  );
  return [input.question];
}
