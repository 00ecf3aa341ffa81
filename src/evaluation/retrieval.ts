import { LecternError } from "../base/errors.js";
import type { SearchStage } from "../search/ranking/plan.js";
import type { Scope } from "../search/scope.js";
import type { Searcher } from "../search/searcher.js";
import type { Store } from "../store/store.js";
import type { Question } from "./labelled-set.js";
import { holdsEvidence, isDocument, mean, percentile, rankingMetrics } from "./metrics.js";

/** A figure is absent where no question has the labels for it. */
export interface RetrievalMetrics {
  /** The answerable ones, which are all that retrieval is scored on. */
  questions: number;
  ndcg?: number;
  recall?: number;
  mrr?: number;
  /** The share of questions whose evidence would reach the model, and its mean length in characters. */
  found?: number;
  chars?: number;
  medianMs?: number;
  p95Ms?: number;
}

/** Enough passages to leave ten documents. */
const RANKING_DEPTH = 30;

/** Where each question is asked. Throws for a label that names no document, which could only ever score nothing. */
export function scopesOf(store: Store, questions: Question[]): Scope[] {
  const paths = store.files.searchable().map(({ path }) => path);
  return questions.map(({ text, within }) => {
    const path = within && paths.find((each) => isDocument(each, within));
    if (within && !path)
      throw new LecternError(
        "not-found",
        `The question "${text}" is about ${within}, which is not in the library.`,
      );
    return { in: path };
  });
}

interface Measuring {
  store: Store;
  searcher: Searcher;
  without: SearchStage[];
  /** Called after each question. It may throw to stop. */
  onProgress: (done: number, total: number) => void;
}

export async function measureRetrieval(
  all: Question[],
  { store, searcher, without, onProgress }: Measuring,
): Promise<RetrievalMetrics> {
  const questions = all.filter(
    ({ answerable, grades, answers }) => answerable && (grades.size || answers.length),
  );
  const scopes = scopesOf(store, questions);
  const rows: (Partial<RetrievalMetrics> & { ms: number })[] = [];
  for (const [i, question] of questions.entries()) {
    const request = { query: question.text, scope: scopes[i], without };
    const { passages, candidates, notices, ms } = await searcher.search(request);
    // Figures from a search that lacked a model would be put down to the wrong configuration.
    if (notices[0]) throw new LecternError("unavailable", notices[0]);
    const isRankingOnly = !question.answers.length && !question.pages.length && !question.evidence.length;
    const ranked = isRankingOnly
      ? (await searcher.search({ ...request, topK: RANKING_DEPTH })).passages
      : candidates;
    rows.push({
      ...(question.grades.size && rankingMetrics(question, ranked)),
      found: Number(holdsEvidence(question, passages)),
      chars: passages.reduce((sum, { text }) => sum + text.length, 0),
      ms,
    });
    onProgress(i + 1, questions.length);
  }
  const times = rows.map(({ ms }) => ms);
  const means = (["ndcg", "recall", "mrr", "found", "chars"] as const).map(
    (name) => [name, mean(rows.flatMap((row) => row[name] ?? []))] as const,
  );
  return {
    questions: rows.length,
    ...Object.fromEntries(means),
    medianMs: percentile(times, 0.5),
    p95Ms: percentile(times, 0.95),
  };
}
