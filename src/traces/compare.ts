import { basename } from "node:path";
import type { Passage } from "../search/result.js";
import { stepsOf } from "./recorder.js";
import type { Difference, ModelStep, Step, Trace } from "./trace.js";

/** Ranks further down swap on noise, and never reach the model. */
const RANKS_COMPARED = 10;

/** Keeping memories and folding a chat's history are no part of a replay. */
const isReplayed = (step: Step) =>
  step.kind === "memory"
    ? step.recalled.length > 0
    : step.kind !== "model" || step.purpose !== "fold-history";

// Neither ids nor folders name a passage: they differ after a rebuild, and on another machine.
const nameOf = ({ path, page }: Passage) => basename(path) + (page ? ` p.${page}` : "");

function titleOf(step: Step): string {
  if (step.kind === "search") return `search: ${step.query}`;
  if (step.kind === "model") return `model: ${step.purpose}`;
  if (step.kind === "tool") return `tool: ${step.name} (${step.outcome})`;
  return step.kind === "decision" ? `decision: ${step.decision}` : step.kind;
}

const promptOf = ({ request }: ModelStep) =>
  [
    ...(request.tools ?? []).map((tool) => `tool: ${JSON.stringify(tool)}`),
    ...request.messages.map(({ role, content }) => `${role}: ${content}`),
  ].join("\n");

/** Each aspect of a run as texts to compare, one for each step that has it. */
function aspectsOf(trace: Trace): Record<Difference["what"], string[]> {
  const run = { steps: trace.steps.filter(isReplayed) };
  const results = stepsOf(run, "search").map(({ result }) => result);
  return {
    steps: [run.steps.map(titleOf).join("\n")],
    ranks: results.map(({ candidates }) =>
      candidates
        .slice(0, RANKS_COMPARED)
        .map(
          (passage, i) => `${i + 1}. ${nameOf(passage)}: ${passage.text.slice(0, 60).replace(/\s+/g, " ")}`,
        )
        .join("\n"),
    ),
    evidence: results.map(({ passages }) =>
      passages.map((passage) => `${nameOf(passage)}\n${passage.text}`).join("\n\n"),
    ),
    prompt: stepsOf(run, "model").map(promptOf),
    answer: [trace.answer],
  };
}

const SUMMARIES: Record<Difference["what"], (number: number) => string> = {
  steps: () => "The run took other steps.",
  ranks: (number) => `Search ${number} ranked its candidates differently.`,
  evidence: (number) => `Search ${number} gave other evidence.`,
  prompt: (number) => `Model call ${number} had another prompt.`,
  answer: () => "The answer or its citations differ.",
};

export function differencesBetween(recorded: Trace, replayed: Trace): Difference[] {
  const [old, now] = [aspectsOf(recorded), aspectsOf(replayed)];
  return (Object.keys(old) as Difference["what"][]).flatMap((what) =>
    Array.from({ length: Math.max(old[what].length, now[what].length) }, (_, i) => ({
      what,
      summary: SUMMARIES[what](i + 1),
      before: old[what][i] ?? "",
      after: now[what][i] ?? "",
    })).filter(({ before, after }) => before !== after),
  );
}
