import { Autocomplete, Button, Progress } from "@mantine/core";
import { t } from "i18next";
import { useState } from "react";
import { create } from "zustand";
import type { Events } from "#core/api/events.js";
import { bytes } from "../common/format.js";
import { act, call, onEvent, refresh, useCall } from "../core/client.js";
import type { CoreError } from "../core/transport.js";

const LOOK_FOR_OLLAMA_MS = 4000;

/** Outlives the view, as the download does. With `halted`, it can be resumed. */
const usePull = create<{ pull?: Events["pulling"] & { halted?: CoreError } }>(() => ({}));

onEvent("pulling", (progress) =>
  usePull.setState(({ pull }) => (pull?.runId === progress.runId ? { pull: { ...pull, ...progress } } : {})),
);

async function pullModel(model: string): Promise<void> {
  const runId = crypto.randomUUID();
  usePull.setState({ pull: { runId, model, status: "", done: 0, total: 0 } });
  try {
    await call("pullModel", { model, runId });
    usePull.setState({ pull: undefined });
    await refresh("chatModels");
  } catch (error) {
    usePull.setState(({ pull }) => ({ pull: { ...pull!, halted: error as CoreError } }));
  }
}

/** Leads the user to a chat model, and shows nothing once there is one, or if they chose to do without. */
export function ModelSetup() {
  const list = useCall("chatModels", {}).data;
  const chosen = useCall("settings", {}).data?.chatModel;
  const isLacking = list?.current === null && chosen !== undefined && chosen !== "none";
  useCall("chatModels", isLacking ? {} : null, { pollMs: LOOK_FOR_OLLAMA_MS });
  if (!isLacking) return null;
  return (
    <section className="card stack model-setup">
      <h3>{t("setup.title")}</h3>
      <p className="faint">{t("setup.meanwhile")}</p>
      {list.ollama === "running" ? <ModelDownload /> : <p>{t(`setup.${list.ollama}`)}</p>}
      {list.ollama === "missing" && (
        <Button
          component="a"
          variant="default"
          mr="auto"
          href="https://ollama.com/download"
          target="_blank"
          rel="noreferrer"
        >
          {t("setup.getOllama")}
        </Button>
      )}
    </section>
  );
}

export function ModelDownload() {
  const suggested = useCall("suggestModels", {}).data;
  const { pull } = usePull();
  const [typed, setTyped] = useState<string>();
  const model = (typed ?? pull?.model ?? suggested?.best ?? "").trim();
  const known = suggested?.models.find(({ name }) => name === model);
  const isPulling = pull && !pull.halted;
  const fit =
    known &&
    t(known.fits ? "setup.fits" : "setup.tooBig", {
      size: bytes(known.bytes),
      free: bytes(suggested!.freeBytes),
    });
  return (
    <>
      <div className="row">
        <Autocomplete
          flex={1}
          aria-label={t("setup.model")}
          data={suggested?.models.map(({ name }) => name)}
          filter={({ options }) => options}
          disabled={isPulling}
          value={model}
          onChange={setTyped}
        />
        {isPulling ? (
          <Button variant="default" onClick={() => void act("stop", { runId: pull.runId })}>
            {t("common.cancel")}
          </Button>
        ) : (
          <Button disabled={!model} onClick={() => void pullModel(model)}>
            {t(pull?.model === model ? "indexing.resume" : "library.download")}
          </Button>
        )}
      </div>
      {pull?.model === model ? (
        <>
          <Progress
            aria-label={t("library.download")}
            value={pull.total ? (100 * pull.done) / pull.total : 0}
          />
          <p className="faint verbatim" role={pull.halted && "alert"}>
            {pull.halted && pull.halted.code !== "cancelled"
              ? pull.halted.message
              : pull.total
                ? `${bytes(pull.done)} / ${bytes(pull.total)}`
                : pull.status}
          </p>
        </>
      ) : (
        <p className="faint">{fit ?? t("setup.anyModel")}</p>
      )}
    </>
  );
}
