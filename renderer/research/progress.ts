import { create } from "zustand";
import type { Input } from "#core/api/lectern.js";
import type { ResearchEvent } from "#core/research/research.js";
import type { Step } from "#core/traces/trace.js";
import { openResearch, useUi } from "../app/state.js";
import { act, call, onEventsInBatches, refresh } from "../core/client.js";

/** A table may run for hours. Its finished rows have traces of their own. */
const KEPT = { steps: 200, characters: 20_000 };

/** What one section, or the planner, is doing. `draft` is the writer's text before it is reviewed. */
export interface Work {
  working?: Extract<ResearchEvent, { type: "working" }>;
  draft: string;
}

export interface Progress {
  steps: Step[];
  raw: string;
  thoughts: string;
  sections: Record<number, Work>;
}

const NOTHING_YET: Progress = { steps: [], raw: "", thoughts: "", sections: {} };
export const PLANNER = -1;

const useRuns = create<Record<string, Progress | undefined>>(() => ({}));

/** Undefined unless this window's core is doing the work. */
export const useProgress = (runId?: string): Progress | undefined => useRuns((runs) => runs[runId ?? ""]);

/** The outline that is being drafted. It outlives the view. */
export const usePlanning = create<{ runId?: string }>(() => ({}));

async function followed<T>(runId: string, work: Promise<T>): Promise<T> {
  useRuns.setState({ [runId]: NOTHING_YET });
  const result = await work;
  await refresh("research", "trace");
  applyWaiting();
  useRuns.setState({ [runId]: undefined });
  return result;
}

export const run = (researchId: string, model?: string): Promise<unknown> =>
  followed(researchId, act("runResearch", { researchId, model }));

/** Opens the outline or, since a table has nothing to edit, starts the table. Returns whether it could. */
export async function begin(request: Input<"planResearch">): Promise<boolean> {
  const runId = crypto.randomUUID();
  usePlanning.setState({ runId });
  const research = await followed(runId, act("planResearch", { ...request, runId }));
  usePlanning.setState({ runId: undefined });
  if (!research) return false;
  if (useUi.getState().view === "research") openResearch(research.id);
  if (research.kind === "table") void run(research.id);
  return true;
}

/** Goes on with whatever was running when the app last closed. What the user stopped stays stopped. */
export async function resumeInterrupted(): Promise<void> {
  const saved = await call("listResearch", {}).catch(() => []);
  for (const { id, state } of saved) if (state === "interrupted") await run(id);
}

function applied(progress: Progress, event: ResearchEvent): Progress {
  const { section = PLANNER } = event;
  const work = progress.sections[section] ?? { draft: "" };
  const sections = (change: Work) => ({ ...progress.sections, [section]: change });
  const extended = (text: string, more: string) => (text + more).slice(-KEPT.characters);
  switch (event.type) {
    case "working":
      return {
        ...progress,
        raw: progress.raw && `${progress.raw.trimEnd()}\n\n`,
        sections: sections({ ...work, working: event }),
      };
    case "step":
      return {
        ...progress,
        steps: [...progress.steps.slice(-KEPT.steps), placed(event.step, progress.steps.at(-1))],
      };
    case "raw": {
      const draft = work.working?.on === "write" ? work.draft + event.text : work.draft;
      return { ...progress, raw: extended(progress.raw, event.text), sections: sections({ ...work, draft }) };
    }
    case "thought":
      return { ...progress, thoughts: extended(progress.thoughts, event.text) };
    default:
      return progress;
  }
}

/** Each section times its steps from its own start. */
const placed = (step: Step, before?: Step): Step => ({ ...step, at: before ? before.at + before.ms : 0 });

const applyWaiting = onEventsInBatches("researching", (event) =>
  useRuns.setState((runs) => ({ [event.runId]: applied(runs[event.runId] ?? NOTHING_YET, event) })),
);
