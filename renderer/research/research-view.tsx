import { t } from "i18next";
import { ArrowLeft, FileX } from "lucide-react";
import { useCallback, useState } from "react";
import { Page } from "../app/page.js";
import { openResearch, setUi, useUi } from "../app/state.js";
import { Deferred } from "../common/deferred.js";
import { IconButton } from "../common/icon-button.js";
import { Empty, Loading, Notices } from "../common/states.js";
import { useCall } from "../core/client.js";
import { Inspector, InspectorToggle } from "../traces/inspector.js";
import { Actions } from "./actions.js";
import { OutlineEditor } from "./outline-editor.js";
import { useProgress } from "./progress.js";
import { ReportView } from "./report.js";
import { StartPage } from "./start-page.js";
import { Status } from "./status.js";
import { TableView } from "./table.js";
import "./research.css";

/** Another program's run sends this window no events. */
const POLL_MS = 3000;

export function ResearchView() {
  const researchId = useUi((ui) => ui.researchId);
  return researchId ? <Opened key={researchId} researchId={researchId} /> : <StartPage />;
}

function Opened({ researchId }: { researchId: string }) {
  const showsInspector = useUi((ui) => ui.showsInspector);
  const progress = useProgress(researchId);
  const isRunning = useCall("research", { researchId }).data?.state === "running";
  const { data: research, error } = useCall(
    "research",
    { researchId },
    { pollMs: isRunning && !progress ? POLL_MS : 0 },
  );
  const [rowTraceId, setRowTraceId] = useState<string>();
  const live = isRunning && !rowTraceId ? progress : undefined;
  const traceId = live ? undefined : (rowTraceId ?? research?.traceId ?? research?.sections[0]?.traceId);

  const inspectRow = useCallback((traceId: string) => {
    setRowTraceId(traceId);
    setUi({ showsInspector: true, inspectorTab: "passages" });
  }, []);

  function body() {
    if (error) return <Empty icon={FileX} title={t("research.gone")} advice={error.message} />;
    if (!research) return <Loading />;
    if (research.state === "outline" && research.kind === "report")
      return <OutlineEditor research={research} />;
    const shown = { research, work: isRunning ? progress?.sections : undefined };
    return (
      <>
        <Status research={research} />
        <div className="scroll" tabIndex={0}>
          <div className={`column stack research ${research.kind}`}>
            <Notices notices={research.notices} />
            {research.kind === "table" ? (
              <TableView {...shown} inspect={inspectRow} />
            ) : (
              <ReportView {...shown} />
            )}
          </div>
        </div>
      </>
    );
  }

  return (
    <Page
      title={research?.topic ?? t("nav.research")}
      actions={
        <>
          <IconButton icon={ArrowLeft} label={t("research.all")} onClick={() => openResearch(null)} />
          {research && !error && <Actions research={research} />}
          <InspectorToggle />
        </>
      }
      panel={
        showsInspector &&
        research &&
        !error && <Inspector turn={traceId ? { traceId } : undefined} run={live} />
      }
    >
      <Deferred>{body()}</Deferred>
    </Page>
  );
}
