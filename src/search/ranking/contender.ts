import { splitSentences } from "../../base/text/sentences.js";
import type { Content } from "../../store/contents.js";
import { type StoredPassage, textOf } from "../../store/passage.js";
import type { Store } from "../../store/store.js";
import { keysOf } from "../query/concepts.js";
import type { Preference } from "../result.js";

/** A passage on its way through the ranking. Each stage fills in its own fields. */
export interface Contender {
  passage: StoredPassage;
  content: Content;
  /** Its text in context, from `keysOf`. */
  keys: string;
  /** The same of each of its own sentences. */
  sentenceKeys: string[];
  /** BM25, of the passage and of its section. */
  keyword?: number;
  section?: number;
  cosine?: number;
  /** How well its words and its meaning match. This and the scores below are log-odds. */
  match: number;
  /** What no model can see, such as being on the page that the question names. Reranking leaves these at full weight. */
  preferences: Partial<Record<Preference, number>>;
  logit?: number;
  /** That it holds what was asked for. */
  score: number;
  /** The probability that it is the other half of an answer which a better passage begins. */
  followed?: number;
  /** Its document only looks like the one that is asked about. */
  isLookAlike?: boolean;
  /** Found by following, after the ranking. Its score only puts it last. */
  unranked?: boolean;
}

/** A test for the files that a contender comes from. */
export const isFrom =
  ({ content }: Contender) =>
  ({ contentId }: { contentId: number }): boolean =>
    contentId === content.id;

export const preferenceOf = ({ preferences }: Contender): number =>
  Object.values(preferences).reduce((sum, odds) => sum + odds, 0);

export const fusedScoreOf = (contender: Contender): number => contender.match + preferenceOf(contender);

/** Ties go by the text's place, so that equal libraries give equal results. */
export const bestFirst = (a: Contender, b: Contender): number =>
  b.score - a.score || Buffer.compare(a.content.hash, b.content.hash) || a.passage.id - b.passage.id;

export const logistic = (odds: number): number => 1 / (1 + Math.exp(-odds));

export function contendersFor(store: Store, ids: number[]): Contender[] {
  const contents = new Map<number, Content | undefined>();
  return store.contents.passages(ids).flatMap((passage) => {
    if (!contents.has(passage.contentId))
      contents.set(passage.contentId, store.contents.get(passage.contentId));
    const content = contents.get(passage.contentId);
    if (!content) return [];
    const sentenceKeys = splitSentences(textOf(passage)).map(keysOf);
    const keys = [keysOf(passage.context), ...sentenceKeys].join("").replace(/ {2,}/g, " ");
    return [{ passage, content, keys, sentenceKeys, match: 0, preferences: {}, score: 0 }];
  });
}
