import type {
  ChatRequest,
  ModelInfo,
  Picture,
  ToolCall,
  ToolSpec,
  Usage,
} from "../inference/chat/chat-model.js";
import type { SearchResult } from "../search/result.js";
import type { Scope } from "../search/scope.js";

export interface SearchStep {
  kind: "search";
  query: string;
  /** The app always searches first. */
  by: "app" | "model";
  /** Of the evidence, where the app searched several queries. */
  share?: number;
  result: SearchResult;
  /** The number by which each of `result.passages` is cited. */
  numbers: number[];
}

/** What a model was called for. */
export type Purpose =
  | "answer"
  | "rewrite"
  | "choose-tool"
  | "summarise"
  | "fold-history"
  | "plan"
  | "find-gaps"
  | "analyse"
  | "write"
  | "revise";

export interface ModelStep extends Partial<Usage> {
  kind: "model";
  purpose: Purpose;
  /** The exact prompt and settings. */
  request: ChatRequest;
  /** Exactly what the server sent, field by field. */
  output: { text: string; thinking: string; calls: ToolCall[] };
  /** The thoughts, wherever in the output they were. */
  thoughts: string;
  /** Until the first piece of output. */
  firstChunkMs?: number;
  end?: "stop" | "length";
  error?: string;
}

/** What the user said to a call that reaches outside the library. `unasked`: there was nobody to say. */
export type Permission = "once" | "always" | "no" | "unasked";

export interface ToolStep {
  kind: "tool";
  name: string;
  arguments: unknown;
  /** What the model was told. */
  observation: string;
  /** `invalid`: no such tool, or wrong arguments. */
  outcome: "ok" | "invalid" | "failed" | "declined";
  permission?: Permission;
  /** What the model was shown. */
  picture?: Picture;
}

/** A question was turned into these queries. */
export interface RewriteStep {
  kind: "rewrite";
  queries: string[];
}

/** Memories that were put in the prompt, or newly kept. */
export interface MemoryStep {
  kind: "memory";
  recalled: string[];
  kept: string[];
}

/** What the context had no room for. */
export interface BudgetStep {
  kind: "budget";
  contextTokens: number;
  leftOut: { what: "turn" | "passage" | "observation"; label: string; tokens: number }[];
}

/** Something that the app decided, such as to refuse or to stop the loop, and why. */
export interface DecisionStep {
  kind: "decision";
  decision: string;
  reason: string;
}

export type StepDetail =
  SearchStep | ModelStep | ToolStep | RewriteStep | MemoryStep | BudgetStep | DecisionStep;

/** `at`: when it began, in milliseconds since the question. */
export type Step = StepDetail & { at: number; ms: number };

/** What a question was asked with, besides the library. It is enough to ask it again. */
export interface TraceInput {
  question: string;
  scope: Scope;
  think: boolean;
  /** The earlier turns that were not yet folded into `summary`, oldest first. */
  history: { question: string; answer: string }[];
  summary: string;
  /** The file that the chat last cited, which is what "this" means. */
  focus?: string;
  /** The local date and time, in the words that a model is told them in. */
  now?: string;
  pictures?: Picture[];
}

/** How one answer came about. */
export interface Trace extends TraceInput {
  id: string;
  /** Milliseconds since 1970. */
  createdAt: number;
  model: ModelInfo | null;
  /** In the order in which they ended. */
  steps: Step[];
  answer: string;
  found: boolean;
  cited: { path: string; page: number | null; quote: string }[];
  /** Those whose words a prompt or the answer may hold. */
  files: string[];
  /** The tools from outside that were offered. A replay offers them again, and never calls them. */
  outsideTools?: ToolSpec[];
  ms: number;
  /** For research, what was to be done. `order` lists the finished sections as their steps follow one another. */
  research?: {
    kind: "report" | "table";
    searches: number;
    sections: { heading: string; question: string; path?: string }[];
    order: number[];
  };
}

export interface Difference {
  what: "steps" | "ranks" | "evidence" | "prompt" | "answer";
  /** In a line, for people. */
  summary: string;
  before: string;
  after: string;
}

export interface Replay {
  same: boolean;
  differences: Difference[];
  /** The new run. It is not stored. */
  trace: Trace;
}
