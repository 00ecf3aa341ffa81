import { t } from "i18next";
import { Brain, Cpu, GitBranch, type LucideIcon, PenLine, Scissors, Search, Wrench } from "lucide-react";
import { memo, useState } from "react";
import type { Step } from "#core/traces/trace.js";
import { count, dotted, duration } from "../common/format.js";
import { StepDetail } from "./step-detail.js";

const ICONS: Record<Step["kind"], LucideIcon> = {
  search: Search,
  model: Cpu,
  tool: Wrench,
  rewrite: PenLine,
  memory: Brain,
  budget: Scissors,
  decision: GitBranch,
};

function summaryOf(step: Step): string {
  switch (step.kind) {
    case "search":
      return step.query;
    case "model":
      return dotted(
        t(`purpose.${step.purpose}`),
        step.promptTokens !== undefined &&
          t("step.tokens", { read: count(step.promptTokens), written: count(step.outputTokens ?? 0) }),
      );
    case "tool":
      return step.name;
    case "rewrite":
      return step.queries.join(" · ");
    case "memory":
      return [...step.recalled, ...step.kept].join(" · ");
    case "budget":
      return t("step.leftOut", { count: step.leftOut.length });
    case "decision":
      return step.decision;
  }
}

export const Timeline = memo(function Timeline({ steps }: { steps: Step[] }) {
  const totalMs = Math.max(1, ...steps.map(({ at, ms }) => at + ms));
  return (
    <ol className="timeline" aria-label={t("trace.steps")}>
      {steps.map((step, i) => (
        <TimelineStep key={i} step={step} totalMs={totalMs} />
      ))}
    </ol>
  );
});

function TimelineStep({ step, totalMs }: { step: Step; totalMs: number }) {
  const [isOpen, setOpen] = useState(false);
  const Icon = ICONS[step.kind];
  const share = (ms: number) => `${(100 * ms) / totalMs}%`;
  return (
    <li>
      <button className="step" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <span className="row">
          <Icon size={15} />
          <b>{t(`step.${step.kind}`)}</b>
          <span className="faint clip grow">{summaryOf(step)}</span>
          <span className="faint">{duration(step.ms)}</span>
        </span>
        <span className="track">
          <span
            className={step.kind}
            style={{ left: `min(${share(step.at)}, 100% - 4px)`, width: share(step.ms) }}
          />
        </span>
      </button>
      {isOpen && (
        <div className="stack step-detail">
          <StepDetail step={step} />
        </div>
      )}
    </li>
  );
}
