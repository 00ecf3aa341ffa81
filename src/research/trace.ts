import type { Trace } from "../traces/trace.js";
import { compose } from "./report/compose.js";
import { asDocument } from "./report/markdown.js";
import type { Project, Section } from "./research.js";
import type { Work } from "./roles/role.js";

type Brief = Pick<Project, "kind" | "topic" | "scope" | "searches">;
type Recorded = Pick<Work, "recorder" | "model">;

/** A trace of the planning alone, or of nothing yet. */
export const beginTrace = (
  id: string,
  brief: Brief,
  { recorder, model }: Recorded,
  files: string[],
): Trace => ({
  id,
  createdAt: Date.now() - recorder.elapsed,
  question: brief.topic,
  scope: brief.scope,
  think: false,
  history: [],
  summary: "",
  model: model?.info ?? null,
  steps: recorder.steps,
  answer: "",
  found: false,
  cited: [],
  files,
  ms: recorder.elapsed,
  research: { kind: brief.kind, searches: brief.searches, sections: [], order: [] },
});

interface Extension {
  brief: Brief;
  sections: Section[];
  /** Of the one that has just ended. */
  position: number;
  run: Recorded;
  files: string[];
}

/** Adds a section's steps, as though it had begun when the one before it ended. */
export function extendTrace(trace: Trace, { brief, sections, position, run, files }: Extension): Trace {
  const { kind, searches } = brief;
  const { recorder, model } = run;
  const report = compose(brief, sections);
  const cited = report.citations.map(({ path, page, quote }) => ({ path, page, quote }));
  return {
    ...trace,
    model: model?.info ?? null,
    steps: [...trace.steps, ...recorder.steps.map((step) => ({ ...step, at: step.at + trace.ms }))],
    answer: asDocument(kind, report),
    found: cited.length > 0,
    cited,
    files: [...new Set([...trace.files, ...files, ...cited.map(({ path }) => path)])],
    ms: trace.ms + recorder.elapsed,
    research: {
      kind,
      searches,
      sections: sections.map(({ finding, ...heading }) => heading),
      order: [...(trace.research?.order ?? []), position],
    },
  };
}
