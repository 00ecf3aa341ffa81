import type { Agent } from "../agent/agent.js";
import type { Response } from "../agent/respond.js";
import { LecternError } from "../base/errors.js";
import { fold, wordsOf } from "../base/text/words.js";
import type { Store } from "../store/store.js";
import { stepsOf } from "../traces/recorder.js";
import type { Question } from "./labelled-set.js";
import { holdsEvidence, isDocument, mean, percentile } from "./metrics.js";
import { scopesOf } from "./retrieval.js";

/** Shares from 0 to 1, but for the counts and times. A figure is absent where no question has the labels for it. */
export interface AnswerMetrics {
  answersRight?: number;
  /** Of the set's unanswerable questions, and of the questions from another field. */
  refusalsRight?: number;
  unrelatedRefused?: number;
  /** Of the questions whose evidence was retrieved. */
  wronglyRefused?: number;
  /** Of the answers that cite anything, those that cite a labelled document, on a labelled page. */
  citationsRight?: number;
  sentencesMatched?: number;
  validCalls?: number;
  /** Means for a question. */
  steps?: number;
  promptTokens?: number;
  outputTokens?: number;
  /** Medians. */
  firstTokenMs?: number;
  answerMs?: number;
}

/** A long label is met by an answer that has this share of its words. */
const LEAST_SHARE = 0.7;

export function isRight(answer: string, label: string): boolean {
  const [given, wanted] = [new Set(wordsOf(answer)), wordsOf(label)];
  if (!wanted.length) return fold(answer).includes(fold(label));
  return wanted.filter((word) => given.has(word)).length >= LEAST_SHARE * wanted.length;
}

type Scores = { [Name in keyof AnswerMetrics]?: (number | boolean)[] };

const only = (applies: unknown, value: boolean) => (applies ? [value] : []);

function scoresOf(question: Question, { turn, trace }: Response): Scores {
  const { answerable, answers, grades, pages } = question;
  const retrieved = stepsOf(trace, "search").flatMap(({ result }) => result.passages);
  const citesLabel = turn.citations.some(
    ({ path, page }) =>
      [...grades.keys()].some((label) => isDocument(path, label)) && (!pages.length || pages.includes(page!)),
  );
  // A citation's number is no answer to "how many?".
  const said = turn.answer.replace(/\[\d+\]/g, "");
  return {
    answersRight: only(
      answerable && answers.length,
      turn.found && answers.some((label) => isRight(said, label)),
    ),
    refusalsRight: only(!answerable, !turn.found),
    wronglyRefused: only(answerable && holdsEvidence(question, retrieved), !turn.found),
    citationsRight: only(answerable && grades.size && turn.citations.length, citesLabel),
    sentencesMatched: turn.sentences.map(({ supported }) => supported),
    validCalls: [
      ...stepsOf(trace, "tool").map(({ outcome }) => outcome !== "invalid"),
      ...stepsOf(trace, "model").flatMap(({ purpose }) => only(purpose === "choose-tool", false)),
    ],
    steps: [trace.steps.length],
    promptTokens: [turn.promptTokens],
    outputTokens: [turn.outputTokens],
    firstTokenMs: turn.firstTokenMs === null ? [] : [turn.firstTokenMs],
    answerMs: [turn.ms],
  };
}

interface Measuring {
  store: Store;
  agent: Agent;
  /** The default is the `chatModel` setting. */
  model?: string;
  /** Questions from another field, which should all be refused. */
  unrelated: string[];
  signal: AbortSignal;
  onProgress: (done: number, total: number) => void;
}

/** Asks each question in a chat of its own, and keeps none of them. */
export async function measureAnswers(questions: Question[], measuring: Measuring): Promise<AnswerMetrics> {
  const { store, agent, model, unrelated, signal, onProgress } = measuring;
  const scopes = scopesOf(store, questions);
  const rows: Scores[] = [];
  for (const [i, text] of [...questions.map(({ text }) => text), ...unrelated].entries()) {
    const response = await agent.tryOut(text, scopes[i] ?? {}, { model, signal });
    signal.throwIfAborted();
    const { failure, found } = response.turn;
    // A server's fault would be scored as the model's.
    if (failure) throw new LecternError(failure.code, failure.message);
    rows.push(questions[i] ? scoresOf(questions[i], response) : { unrelatedRefused: [!found] });
    onProgress(i + 1, questions.length + unrelated.length);
  }
  const names = new Set(rows.flatMap((row) => Object.keys(row) as (keyof Scores)[]));
  return Object.fromEntries(
    [...names].map((name) => {
      const values = rows.flatMap((row) => row[name] ?? []).map(Number);
      return [name, name.endsWith("Ms") ? percentile(values, 0.5) : mean(values)];
    }),
  );
}
