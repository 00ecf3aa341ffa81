import { t } from "i18next";
import { Brain } from "lucide-react";
import type { Step } from "#core/traces/trace.js";
import { Empty } from "../common/states.js";
import { rawOutputOf } from "./step-detail.js";

interface Props {
  thoughts: string;
  raw: string;
}

export function outputOf(steps: Step[]): Props {
  const calls = steps.filter((step) => step.kind === "model");
  return {
    thoughts: calls.flatMap(({ thoughts }) => thoughts || []).join("\n\n"),
    raw: calls.map(rawOutputOf).join("\n\n"),
  };
}

export function Thoughts({ thoughts, raw }: Props) {
  if (!thoughts && !raw)
    return <Empty icon={Brain} title={t("inspector.noOutput")} advice={t("inspector.noOutputAdvice")} />;
  return (
    <div className="scroll stack padded" tabIndex={0}>
      <h2 className="faint">{t("inspector.thoughts")}</h2>
      <p className={thoughts ? "verbatim thoughts" : "faint"} dir="auto">
        {thoughts || t("inspector.noThoughts")}
      </p>
      <h2 className="faint">{t("step.rawOutput")}</h2>
      <pre className="code" data-testid="raw-output">
        {raw}
      </pre>
    </div>
  );
}
