import type { Usage } from "../inference/chat/chat-model.js";
import type { Step, StepDetail } from "./trace.js";

/** Collects one run's steps, timed from its start. */
export class Recorder {
  readonly steps: Step[] = [];
  private readonly start = performance.now();

  constructor(private readonly onStep: (step: Step) => void = () => {}) {}

  get elapsed(): number {
    return Math.round(performance.now() - this.start);
  }

  /** Records a step that ends now, and began at `at`. */
  add(detail: StepDetail, at = this.elapsed): void {
    const step = { ...detail, at, ms: this.elapsed - at };
    this.steps.push(step);
    this.onStep(step);
  }

  decide(decision: string, reason: string): void {
    this.add({ kind: "decision", decision, reason });
  }
}

export const stepsOf = <Kind extends Step["kind"]>({ steps }: { steps: Step[] }, kind: Kind) =>
  steps.filter((step): step is Extract<Step, { kind: Kind }> => step.kind === kind);

/** Over all model calls. */
export function tokensIn(run: { steps: Step[] }): Usage {
  const sum = (field: keyof Usage) =>
    stepsOf(run, "model").reduce((total, step) => total + (step[field] ?? 0), 0);
  return { promptTokens: sum("promptTokens"), outputTokens: sum("outputTokens") };
}
