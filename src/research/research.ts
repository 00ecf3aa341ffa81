import type { AnswerEvent, Citation } from "../agent/answer.js";
import type { Failure } from "../base/errors.js";
import type { Scope } from "../search/scope.js";

/** A `table` puts one question to every document: each of its sections is a row. */
export type ResearchKind = "report" | "table";

/** For one section, unless the user says otherwise. */
export const DEFAULT_SEARCHES: Record<ResearchKind, number> = { report: 3, table: 1 };

/** `outline`: it waits to be started. `interrupted`: its program ended while it ran. */
export type ResearchState = "outline" | "running" | "stopped" | "interrupted" | "failed" | "done";

/** One entry of an outline. */
export interface Heading {
  heading: string;
  question: string;
  /** The one file that it is about. */
  path?: string;
}

export type Source = Omit<Citation, "n">;

/** A sentence, as plain text, with the words that it rests on. Research keeps none without a source. */
export interface Statement {
  text: string;
  /** It is the document's own. */
  quoted?: boolean;
  sources: Source[];
}

/** Sentences of several documents on one matter. `conflict`: they cannot all be true. */
export interface Comparison {
  verdict: "conflict" | "figures";
  statements: Statement[];
}

/** What came of one heading. */
export interface Finding {
  statements: Statement[];
  comparisons: Comparison[];
  /** What was looked for in vain. */
  gaps: string[];
  /** How many of the writer's sentences no passage bore out, and no quotation replaced. */
  leftOut?: number;
  /** Some of it was erased with a document's quotations. */
  cleared?: boolean;
  /** Its one file had left the library. */
  isGone?: boolean;
}

export const statementsOf = (finding?: Finding): Statement[] =>
  finding ? [...finding.statements, ...finding.comparisons.flatMap(({ statements }) => statements)] : [];

export interface Section extends Heading {
  /** Absent until it has been researched. */
  finding?: Finding;
}

export interface ResearchSummary {
  id: string;
  kind: ResearchKind;
  topic: string;
  state: ResearchState;
  /** Milliseconds since 1970. */
  createdAt: number;
}

/** All that is kept of a piece of research, but for its sections. */
export interface Project extends ResearchSummary {
  scope: Scope;
  model: string | null;
  /** The most for one section. */
  searches: number;
  failure?: Failure;
  /** What it had to do without, and the cure. */
  notices: string[];
  /** How many files in its folders could not be read. */
  unread?: number;
  /** Over the planning and the finished sections. */
  promptTokens: number;
  outputTokens: number;
  ms: number;
}

/** A statement in a report. `quotes` has, for each of `citations`, the words that it rests on. */
export interface Line {
  text: string;
  citations: number[];
  quotes: string[];
}

/** A `note` is in the app's own voice. `from` names a quotation's file, where that could be mistaken. */
export type Block =
  { type: "paragraph" | "quotation"; lines: Line[]; from?: string } | { type: "note"; text: string };

/** `name` tells its file from the report's others. */
export type Reference = Citation & { name: string };

/** The findings, put together with one list of references. */
export interface Report {
  title: string;
  /** `blocks` is absent from a section that has not been researched. */
  sections: (Heading & { blocks?: Block[] })[];
  gaps: string[];
  /** One for each page or other place. Its `quote` is the first that was taken from there. */
  citations: Reference[];
}

export interface Research extends Project, Report {
  sections: (Report["sections"][number] & { traceId?: string })[];
  /** As Markdown. */
  report: string;
  /** Every statement, in order. */
  sentences: Line[];
  /** A table has none: each of its rows has its own. */
  traceId?: string;
}

/** `section` counts from 0, and is absent while the outline is drafted. */
export type ResearchEvent = AnswerEvent & { section?: number };
