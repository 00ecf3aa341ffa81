import type { Run } from "../agent/loop/model-call.js";
import { LecternError } from "../base/errors.js";
import type { ChatModel } from "../inference/chat/chat-model.js";
import { DEFAULT_SEARCHES } from "../research/research.js";
import { type Library, researchSection } from "../research/section.js";
import type { Scope } from "../search/scope.js";
import { Recorder, stepsOf, tokensIn } from "../traces/recorder.js";
import { isRight } from "./answers.js";
import type { Question } from "./labelled-set.js";
import { holdsEvidence, mean } from "./metrics.js";
import { scopesOf } from "./retrieval.js";

/** Means for a question. A figure is absent where no question has the labels for it. */
export interface ResearchMetrics {
  questions: number;
  /** The share of questions whose evidence reached the writer, and its length in characters. */
  found?: number;
  chars?: number;
  searches?: number;
  answersRight?: number;
  promptTokens?: number;
  outputTokens?: number;
}

/** The most searches for a question. With one the researcher never asks what is missing, and the rest is the same. */
const WAYS = { "one search": 1, research: DEFAULT_SEARCHES.report };

interface Measuring extends Pick<Run, "settings" | "signal"> {
  library: Library;
  model?: ChatModel;
  onProgress: (done: number, total: number) => void;
}

type Scores = Omit<ResearchMetrics, "questions">;

async function scoresOf(
  question: Question,
  scope: Scope,
  searches: number,
  { library, ...shared }: Measuring,
): Promise<Scores> {
  const { text, answers, grades } = question;
  const recorder = new Recorder();
  const { finding, passages, notices } = await researchSection(
    library,
    { ...shared, recorder, emit: () => {} },
    { heading: text, question: text, topic: text, scope, form: "answer", searches },
  );
  // Figures from a search that lacked a model would be put down to the wrong configuration.
  if (notices[0]) throw new LecternError("unavailable", notices[0]);
  const answer = finding.statements.map(({ text }) => text).join(" ");
  return {
    ...((grades.size || answers.length) && { found: Number(holdsEvidence(question, passages)) }),
    ...(answers.length && { answersRight: Number(answers.some((label) => isRight(answer, label))) }),
    chars: passages.reduce((sum, { text }) => sum + text.length, 0),
    searches: stepsOf(recorder, "search").length,
    ...tokensIn(recorder),
  };
}

/** Researches each question both ways, and keeps nothing. The ways take turns, so that the server reads their common start once. */
export async function measureResearch(
  questions: Question[],
  measuring: Measuring,
): Promise<({ name: string } & ResearchMetrics)[]> {
  const scopes = scopesOf(measuring.library.store, questions);
  const ways = Object.entries(WAYS).map(([name, searches]) => ({ name, searches, rows: [] as Scores[] }));
  for (const [i, question] of questions.entries()) {
    for (const { searches, rows } of ways)
      rows.push(await scoresOf(question, scopes[i]!, searches, measuring));
    measuring.onProgress(i + 1, questions.length);
  }
  const figures = ["found", "chars", "searches", "answersRight", "promptTokens", "outputTokens"] as const;
  return ways.map(({ name, rows }) => ({
    name,
    questions: rows.length,
    ...Object.fromEntries(
      figures.map((figure) => [figure, mean(rows.flatMap((row) => row[figure] ?? []))] as const),
    ),
  }));
}
