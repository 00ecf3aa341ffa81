import { Button } from "@mantine/core";
import { t } from "i18next";
import { Download, FlaskConical, History } from "lucide-react";
import type { Trace } from "#core/traces/trace.js";
import { setUi, showView } from "../app/state.js";
import { showDialog } from "../common/dialogs.js";
import { openText, pickPaths, saveFile } from "../common/files.js";
import { dotted, duration } from "../common/format.js";
import { IconButton } from "../common/icon-button.js";
import { act, notify, notifyError } from "../core/client.js";
import { ReplayView } from "./replay.js";

export async function importTrace(): Promise<void> {
  const trace = await openText(".json")
    .then((text) => JSON.parse(text) as unknown)
    .catch(() => notifyError(new Error(t("trace.notJson"))));
  const imported = trace !== undefined && (await act("importTrace", { trace }));
  if (!imported) return;
  showView("chat");
  setUi({ importedTraceId: imported.traceId, showsInspector: true, inspectorTab: "trace" });
}

async function saveAsTest(traceId: string): Promise<void> {
  const [set] = await pickPaths("folders", t("trace.saveAsTest"));
  const saved = set && (await act("saveAsTest", { traceId, set }));
  if (saved) notify(t("trace.savedAsTest", saved));
}

export function TraceActions({ trace }: { trace: Trace }) {
  const replay = () =>
    showDialog({ title: t("replay.title"), size: "70rem", content: <ReplayView trace={trace} /> });
  return (
    <div className="stack padded">
      <p className="clip" title={trace.question}>
        {trace.question}
      </p>
      <div className="row wrap">
        <Button size="xs" variant="default" leftSection={<History size={14} />} onClick={replay}>
          {t("replay.title")}
        </Button>
        <IconButton
          icon={Download}
          label={t("trace.export")}
          onClick={() => saveFile(`trace-${trace.id}.json`, JSON.stringify(trace, null, 2))}
        />
        <IconButton
          icon={FlaskConical}
          label={t("trace.saveAsTest")}
          onClick={() => void saveAsTest(trace.id)}
        />
        <span className="faint turn-model">{dotted(trace.model?.name, duration(trace.ms))}</span>
      </div>
    </div>
  );
}
