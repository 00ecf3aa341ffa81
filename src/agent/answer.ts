import type { Failure } from "../base/errors.js";
import type { Picture } from "../inference/chat/chat-model.js";
import type { Passage } from "../search/result.js";
import type { Scope } from "../search/scope.js";
import type { Purpose, Step } from "../traces/trace.js";
import type { Approval } from "./loop/approval.js";

export interface Citation extends Omit<Passage, "id" | "text" | "score"> {
  /** The passage's number, which is the same in every prompt of this answer. */
  n: number;
  /** The document's own words, unbroken. Empty once they were cleared. */
  quote: string;
  /** What has happened to the file since. */
  changed?: "edited" | "removed";
}

/** Why a sentence is not matched to a source. `words` are those that the source lacks. */
export interface Doubt {
  kind: "no-source" | "number" | "name" | "negation";
  words: string[];
}

export interface Sentence {
  /** Without citation marks. It is `answer.slice(start, end)`, and its marks follow it there. */
  text: string;
  start: number;
  end: number;
  citations: number[];
  /** For each of `citations`, the words of that passage that this sentence rests on. */
  quotes: string[];
  /** Matched to the source, which is not to say true. With a doubt, `citations` is the source that differs. */
  supported: boolean;
  doubt?: Doubt;
}

export interface CitedText {
  /** Markdown. Every mark such as `[2]` after a sentence is the `n` of a citation. */
  answer: string;
  /** Those that claim something. Headings, code, greetings and refusals are not among them. */
  sentences: Sentence[];
  citations: Citation[];
}

/**
 * `quotations`: there was no model, so the best sentences are quoted. `refusal`: the documents do not answer.
 * `conversation`: a greeting, or about the chat itself. `catalogue`: from the list of files.
 */
export type AnswerKind = "answer" | "quotations" | "refusal" | "conversation" | "catalogue" | "summary";

/** `limit`: the model was made to answer from what it had. `stopped` and `failed` keep the partial answer. */
export type Ending = "done" | "limit" | "stopped" | "failed";

/** A question and its answer. */
export interface Turn extends CitedText {
  id: string;
  chatId: string;
  /** The trace may since have been pruned. */
  traceId: string;
  question: string;
  scope: Scope;
  /** Those that the user attached. */
  pictures?: Picture[];
  /** `run_code`, and the tools from outside, where they gave a result. */
  tools?: string[];
  /** Milliseconds since 1970. */
  askedAt: number;
  kind: AnswerKind;
  /** False when the documents do not answer. */
  found: boolean;
  /** With a refusal, the passages that came nearest. */
  nearest: Passage[];
  thoughts: string;
  model: string | null;
  ending: Ending;
  /** What went wrong. Offer to `regenerate`, with `smallerModel` where memory ran out and one is installed. */
  failure?: Failure & { smallerModel?: string };
  /** What the answer had to do without, and the cure. */
  notices: string[];
  /** Over all model calls. */
  promptTokens: number;
  outputTokens: number;
  /** From the question to the answer's first word. Null if none came. */
  firstTokenMs: number | null;
  ms: number;
}

export interface ChatSummary {
  id: string;
  title: string;
  createdAt: number;
  updatedAt: number;
}

export interface Chat extends ChatSummary {
  /** Oldest first. */
  turns: Turn[];
}

/** Something that the user said about themselves, kept for later chats. */
export interface Memory {
  id: number;
  text: string;
  createdAt: number;
}

/** What happens while a question is being answered, in order. */
export type AnswerEvent =
  | { type: "started"; chatId: string; turnId: string; model: string | null }
  /** What is being waited for. Long work counts its parts. */
  | { type: "working"; on: Purpose | "search" | "tool"; detail?: string; done?: number; total?: number }
  /** A call waits for `approve`. */
  | ({ type: "approval" } & Approval)
  /** A step of the trace has ended. */
  | { type: "step"; step: Step }
  /** More of the model's output, untouched. */
  | { type: "raw"; text: string }
  /** More of its thoughts. */
  | { type: "thought"; text: string }
  /** The whole answer so far, replacing the last draft. It shrinks when text turns out to have been a thought. */
  | ({ type: "draft" } & CitedText);
