import type { TraceInput } from "../../traces/trace.js";
import { claimsIn } from "../citations/claims.js";
import { Budget, clipped, tokensOf } from "../loop/budget.js";
import { callModel, type ModelRun } from "../loop/model-call.js";
import type { SavedTurn } from "./chats.js";

const MOST_TURNS = 8;
const KEPT_TURNS = 2;
/** Of the prompt's room: for the recent turns, for one of them, and for the summary. */
const SHARE = { history: 0.3, turn: 0.1, summary: 0.08 };
const MOST_SUMMARY_TOKENS = 250;

const INSTRUCTION =
  "Summarise the conversation above in a few sentences. Keep its subjects, names and figures.";

/** What a model is told of the chat so far. */
export type Past = Pick<TraceInput, "history" | "summary"> & Pick<SavedTurn, "folded">;

/** The turns that the summary does not cover. Their marks are gone, since numbers start afresh with each question. */
export function pastOf(saved: SavedTurn[], budget?: Budget): Past {
  const { summary = "", folded = 0 } = saved.at(-1) ?? {};
  const most = (budget?.prompt ?? 5000) * SHARE.turn;
  const history = saved.slice(folded).map(({ turn }) => ({
    question: clipped(turn.question, most / 2),
    answer: clipped(claimsIn(turn.answer, true).text, most) || "…",
  }));
  return { history, summary, folded };
}

/** Folds all but the latest turns into the summary once there are too many. In between, the prompt only grows at its end. */
export async function foldedPast(
  run: Omit<ModelRun, "model"> & Partial<ModelRun>,
  saved: SavedTurn[],
): Promise<Past> {
  const { model } = run;
  const budget = model && new Budget(model.info);
  const past = pastOf(saved, budget);
  const linesOf = (turns: Past["history"]) =>
    turns.map((turn) => `User: ${turn.question}\nAssistant: ${turn.answer}`);
  const size = tokensOf(linesOf(past.history).map((content) => ({ role: "user", content })));
  const isShort = past.history.length <= MOST_TURNS && size <= (budget?.prompt ?? Infinity) * SHARE.history;
  if (isShort || past.history.length <= KEPT_TURNS) return past;

  const old = past.history.slice(0, -KEPT_TURNS);
  const maxTokens = Math.floor(Math.min(MOST_SUMMARY_TOKENS, (budget?.prompt ?? Infinity) * SHARE.summary));
  let summary = "";
  if (model && budget) {
    run.emit({ type: "working", on: "fold-history" });
    const text = clipped([past.summary, ...linesOf(old)].join("\n").trim(), budget.prompt / 2);
    const messages = [{ role: "user" as const, content: `${text}\n\n${INSTRUCTION}` }];
    const writing = callModel({ ...run, model }, { purpose: "fold-history", messages, maxTokens });
    // The trace has the error, and the answer's own call will report a server that is down.
    summary = (await writing.catch(() => undefined))?.prose ?? "";
  }
  summary ||= [...old.map(({ question }) => question).reverse(), past.summary].join(" ");
  return {
    ...past,
    history: past.history.slice(-KEPT_TURNS),
    summary: clipped(summary, maxTokens),
    folded: past.folded + old.length,
  };
}
