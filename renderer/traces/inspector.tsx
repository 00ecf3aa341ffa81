import { Tabs } from "@mantine/core";
import { t } from "i18next";
import { FileText, PanelRight, SearchX } from "lucide-react";
import type { Turn } from "#core/agent/answer.js";
import { commands } from "../app/commands.js";
import { type InspectorTab, setUi, useUi } from "../app/state.js";
import type { Run } from "../chat/runs.js";
import { Deferred } from "../common/deferred.js";
import { IconButton } from "../common/icon-button.js";
import { Empty, Failed, Loading } from "../common/states.js";
import { useCall } from "../core/client.js";
import { Viewer } from "../viewer/viewer.js";
import { Passages } from "./passages.js";
import { outputOf, Thoughts } from "./thoughts.js";
import { Timeline } from "./timeline.js";
import { TraceActions } from "./trace-actions.js";
import { Inspected } from "./why-not.js";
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
  const { data: trace, error, refetch } = useCall("trace", traceId ? { traceId } : null);

  function content() {
    if (tab === "source")
      return source ? (
        <Viewer source={source} />
      ) : (
        <Empty icon={FileText} title={t("viewer.none")} advice={t("viewer.noneAdvice")} />
      );
    if (error) return <Failed error={error} retry={refetch} />;
    if (!traceId && !run)
      return <Empty icon={SearchX} title={t("inspector.nothing")} advice={t("inspector.nothingAdvice")} />;
    // A run and then its trace fill the same elements, so the user keeps their place when the answer ends.
    const shown = traceId ? trace : run;
    if (!shown) return <Loading />;
    if (tab === "thoughts") return <Thoughts {...("raw" in shown ? shown : outputOf(shown.steps))} />;
    if ("raw" in shown && !shown.steps.length && !shown.error) return <Loading />;
    if (tab === "passages") return <Passages steps={shown.steps} />;
    return (
      <div className="scroll">
        {trace && <TraceActions trace={trace} />}
        <Timeline steps={shown.steps} />
      </div>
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
        <Deferred>
          <Inspected value={trace}>{content()}</Inspected>
        </Deferred>
      </Tabs.Panel>
    </Tabs>
  );
}

export function InspectorToggle() {
  const isShown = useUi((ui) => ui.showsInspector);
  return (
    <IconButton
      icon={PanelRight}
      label={t("inspector.title")}
      aria-pressed={isShown}
      onClick={commands.toggleInspector.run}
    />
  );
}
