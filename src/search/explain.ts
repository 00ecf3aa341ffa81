import { LecternError } from "../base/errors.js";
import { textInContext } from "../store/passage.js";
import type { Store } from "../store/store.js";
import { keysOf } from "./query/concepts.js";
import { planSearch } from "./ranking/plan.js";
import type { Candidate } from "./result.js";
import type { Searcher, SearchRequest } from "./searcher.js";

export interface Explanation {
  /** The passage's scores. Absent when it lies outside what was searched. */
  candidate?: Candidate;
  /** The weakest passage that was sent, which is the one to beat. */
  weakestSent?: Candidate;
  /** The query's telling words that the passage has, and those that it lacks. */
  matchedWords: string[];
  missingWords: string[];
}

export async function explainPassage(
  store: Store,
  searcher: Searcher,
  request: SearchRequest & { include: number },
): Promise<Explanation> {
  const [passage] = store.contents.passages([request.include]);
  if (!passage)
    throw new LecternError(
      "not-found",
      "That passage is no longer in the library: its file has changed or gone.",
    );
  const { concepts, query, files } = planSearch(store, request);
  const inScope = files?.has(passage.contentId) ?? true;
  const { candidates } = await searcher.search({ ...request, include: inScope ? passage.id : undefined });
  const keys = keysOf(textInContext(passage));
  const isMatched = (word: string) =>
    concepts.some((concept) => concept.word === word && keys.includes(concept.key));
  return {
    candidate: candidates.find(({ id }) => id === passage.id),
    weakestSent: candidates.findLast(({ outcome }) => outcome === "sent" || outcome === "trimmed"),
    matchedWords: query.words.filter(isMatched),
    missingWords: query.words.filter((word) => !isMatched(word)),
  };
}
