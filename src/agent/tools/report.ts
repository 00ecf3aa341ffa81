import { stepsOf } from "../../traces/recorder.js";
import type { Trace } from "../../traces/trace.js";

type Done = Pick<Trace, "steps" | "pictures">;

/** The tools, other than the library's own, whose results an answer may rest on. */
export const toolsUsed = (trace: Done): string[] => [
  ...new Set(
    stepsOf(trace, "tool")
      .filter(({ name, outcome, permission }) => outcome === "ok" && (permission || name === "run_code"))
      .map(({ name }) => name),
  ),
];

/** What the user must hear of tools and pictures, whatever the model says. */
export function toolNotices(trace: Done): string[] {
  const steps = stepsOf(trace, "tool");
  const seen = [...(trace.pictures ?? []), ...steps.flatMap(({ picture }) => picture ?? [])].map(
    ({ name }) => name,
  );
  return [
    ...steps.flatMap(({ name, permission, outcome, observation }) => {
      if (permission === "unasked")
        return `${name} was not run: it needs your approval, and there was nobody to give it.`;
      if (permission === "no") return `${name} was not run: you said no.`;
      return permission && outcome === "failed"
        ? `${name} failed: ${observation.replace(/^Error: |\n[^]*/g, "")}`
        : [];
    }),
    ...(seen.length
      ? [`The model looked at ${[...new Set(seen)].join(", ")}. What it read there is not checked.`]
      : []),
  ];
}
