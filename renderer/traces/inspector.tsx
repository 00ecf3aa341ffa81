import { Badge, Tabs } from "@mantine/core";
import { t } from "i18next";
import { Brain, FileText, SearchX } from "lucide-react";
import type { Turn } from "#core/agent/answer.js";
import type { Step } from "#core/traces/trace.js";
import { type InspectorTab, setUi, useUi } from "../app/state.js";
import type { Run } from "../chat/runs.js";
import { duration } from "../common/format.js";
import { PassageCard } from "../common/passage-card.js";
import { Empty, Loaded, Loading, Notices } from "../common/states.js";
import { useCall } from "../core/client.js";
import { Viewer } from "../viewer/viewer.js";
import { StageScores } from "./candidates.js";
import { rawOutputOf } from "./step-detail.js";
import { Timeline } from "./timeline.js";
import { TraceActions } from "./trace-actions.js";
import { Inspected, WhyNot } from "./why-not.js";
import "./traces.css";

const TABS: InspectorTab[] = ["passages", "thoughts", "trace", "source"];

interface Props {
  turn?: Pick<Turn, "traceId">;
  run?: Pick<Run, "steps" | "raw" | "thoughts" | "error">;
}

/** How an answer came about, or is coming about. */
export function Inspector({ turn, run }: Props) {
  const tab = useUi((ui) => ui.inspectorTab);
  const source = useUi((ui) => ui.source);
  const traceId = useUi((ui) => ui.importedTraceId) ?? turn?.traceId;
  const trace = useCall("trace", traceId ? { traceId } : null);

  function content() {
    if (tab === "source")
      return source ? (
        <Viewer source={source} />
      ) : (
        <Empty icon={FileText} title={t("viewer.none")} advice={t("viewer.noneAdvice")} />
      );
    if (run && !traceId) {
      if (tab === "thoughts") return <Thoughts thoughts={run.thoughts} raw={run.raw} />;
      if (!run.steps.length && !run.error) return <Loading />;
      return tab === "passages" ? (
        <Passages steps={run.steps} />
      ) : (
        <div className="scroll">
          <Timeline steps={run.steps} />
        </div>
      );
    }
    if (!traceId)
      return <Empty icon={SearchX} title={t("inspector.nothing")} advice={t("inspector.nothingAdvice")} />;
    return (
      <Loaded query={trace}>
        {(trace) => {
          if (tab === "passages") return <Passages steps={trace.steps} />;
          const calls = trace.steps.filter((step) => step.kind === "model");
          if (tab === "thoughts")
            return (
              <Thoughts
                thoughts={calls
                  .map((step) => step.thoughts)
                  .filter(Boolean)
                  .join("\n\n")}
                raw={calls.map(rawOutputOf).join("\n\n")}
              />
            );
          return (
            <div className="scroll" key={trace.id}>
              <TraceActions trace={trace} />
              <Timeline steps={trace.steps} />
            </div>
          );
        }}
      </Loaded>
    );
  }

  return (
    <Tabs className="inspector" value={tab} onChange={(tab) => setUi({ inspectorTab: tab as InspectorTab })}>
      <Tabs.List grow>
        {TABS.map((name) => (
          <Tabs.Tab key={name} value={name}>
            {t(`inspector.${name}`)}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      <Tabs.Panel value={tab}>
        <Inspected value={trace.data}>{content()}</Inspected>
      </Tabs.Panel>
    </Tabs>
  );
}

function Passages({ steps }: { steps: Step[] }) {
  const searches = steps.filter((step) => step.kind === "search");
  if (!searches.length)
    return <Empty icon={SearchX} title={t("inspector.noSearch")} advice={t("inspector.noSearchAdvice")} />;
  return (
    <div className="scroll stack padded" tabIndex={0}>
      {searches.map(({ query, by, result, numbers, ms }, i) => (
        <section key={i} className="stack">
          <h2 className="faint verbatim">
            {t(`step.searchBy.${by}`)}: {query} · {duration(ms)}
          </h2>
          <Notices notices={result.notices} />
          {!result.passages.length && <p>{t("search.none")}</p>}
          {result.passages.map((passage, i) => (
            <PassageCard key={i} passage={passage} n={numbers[i]} words={result.words}>
              <StageScores
                score={passage.score}
                stages={result.candidates.find(({ id }) => id === passage.id)?.stages}
              />
              {numbers[i] === null && (
                <Badge variant="light" color="yellow">
                  {t("outcome.over-budget")}
                </Badge>
              )}
            </PassageCard>
          ))}
        </section>
      ))}
      <WhyNot />
    </div>
  );
}

function Thoughts({ thoughts, raw }: { thoughts: string; raw: string }) {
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
