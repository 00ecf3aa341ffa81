import { Alert, Button, Loader, Menu, Progress as Bar } from "@mantine/core";
import { t } from "i18next";
import { ArrowLeft, CircleAlert, Download, FileX, ListRestart, PanelRight, Trash2 } from "lucide-react";
import { useCallback, useState } from "react";
import type { Research, ResearchKind } from "#core/research/research.js";
import { commands } from "../app/commands.js";
import { Page } from "../app/page.js";
import { openResearch, setUi, useUi } from "../app/state.js";
import { Deferred } from "../common/deferred.js";
import { confirm } from "../common/dialogs.js";
import { saveFile } from "../common/files.js";
import { count, duration } from "../common/format.js";
import { IconButton } from "../common/icon-button.js";
import { Empty, Loading, Notices } from "../common/states.js";
import { act, useCall } from "../core/client.js";
import { Inspector } from "../traces/inspector.js";
import { OutlineEditor } from "./outline-editor.js";
import { begin, run, useProgress } from "./progress.js";
import { ReportView } from "./report.js";
import { StartPage } from "./start-page.js";
import { TableView } from "./table.js";
import "./research.css";

/** Another program's run sends this window no events. */
const POLL_MS = 3000;
const NAME_CHARACTERS = 60;
const FORMATS = { report: ["md", "pdf"], table: ["csv", "md", "pdf"] } as const satisfies Record<
  ResearchKind,
  unknown
>;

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
          <IconButton
            icon={PanelRight}
            label={t("inspector.title")}
            aria-pressed={showsInspector}
            onClick={commands.toggleInspector.run}
          />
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

function Actions({ research }: { research: Research }) {
  const { id: researchId, kind, topic, state, scope, searches, sections } = research;

  async function save(format: (typeof FORMATS)["table"][number]) {
    const bytes = await act("exportResearch", { researchId, format });
    if (bytes) saveFile(`${[...topic].slice(0, NAME_CHARACTERS).join("")}.${format}`, new Uint8Array(bytes));
  }

  async function remove() {
    const message = t("chat.deleteMessage", { title: topic });
    if (
      !(await confirm({
        title: t("research.deleteTitle"),
        message,
        action: t("common.delete"),
        danger: true,
      }))
    )
      return;
    openResearch(null);
    await act("deleteResearch", { researchId });
  }

  const again = () =>
    void begin({ ...scope, topic, kind, searches, outline: kind === "report" ? sections : undefined });
  return (
    <>
      {state !== "outline" && (
        <>
          <IconButton
            icon={ListRestart}
            label={t(`research.again.${kind}`)}
            disabled={state === "running"}
            onClick={again}
          />
          <Menu>
            <Menu.Target>
              <IconButton icon={Download} label={t("research.export")} />
            </Menu.Target>
            <Menu.Dropdown>
              {FORMATS[kind].map((format) => (
                <Menu.Item key={format} onClick={() => void save(format)}>
                  {t(`research.format.${format}`)}
                </Menu.Item>
              ))}
            </Menu.Dropdown>
          </Menu>
        </>
      )}
      <IconButton icon={Trash2} label={t("common.delete")} onClick={() => void remove()} />
    </>
  );
}

function Status({ research }: { research: Research }) {
  const { id: researchId, kind, state, sections, failure, model, ms, promptTokens, outputTokens } = research;
  const current = useCall("chatModels", {}).data?.current;
  const done = sections.filter(({ blocks }) => blocks).length;
  const share = t(`research.share.${kind}`, { done: count(done), total: count(sections.length) });
  const tokens =
    promptTokens > 0 && t("step.tokens", { read: count(promptTokens), written: count(outputTokens) });
  return (
    <div className="research-status">
      <div className="column stack">
        <div className="row">
          {state === "running" && <Loader size={14} />}
          <span className="clip" role="status">
            <b>{t(`research.state.${state}`)}</b> · {share}
          </span>
          <span className="faint clip grow">
            {[model === "none" || !model ? t("models.none") : model, duration(ms), tokens]
              .filter(Boolean)
              .join(" · ")}
          </span>
          {state === "running" && (
            <Button
              size="xs"
              flex="none"
              variant="default"
              onClick={() => void act("stopResearch", { researchId })}
            >
              {t("chat.stop")}
            </Button>
          )}
          {state !== "running" && state !== "done" && (
            <Button size="xs" flex="none" onClick={() => void run(researchId, current ?? undefined)}>
              {t("indexing.resume")}
            </Button>
          )}
        </div>
        {state !== "done" && <Bar size="xs" value={(100 * done) / sections.length} aria-label={share} />}
        {failure && (
          <Alert color="red" p="xs" icon={<CircleAlert size={16} />}>
            {failure.message}
          </Alert>
        )}
      </div>
    </div>
  );
}
