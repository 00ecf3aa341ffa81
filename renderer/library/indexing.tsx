import { Button, Loader, Progress } from "@mantine/core";
import { t } from "i18next";
import { Pause, Play } from "lucide-react";
import { create } from "zustand";
import type { Task } from "#core/base/activity.js";
import { bytes, count, duration } from "../common/format.js";
import { IconButton } from "../common/icon-button.js";
import { onEvent, useCall } from "../core/client.js";
import { setPaused } from "./actions.js";

/** A rate measured over less than this would jump about. */
const SETTLED_MS = 1500;

const useReported = create<{ tasks?: Task[]; at: number }>(() => ({ at: 0 }));
onEvent("activity", (tasks) => useReported.setState({ tasks, at: Date.now() }));

/** Stands in for `Indexing` while the sidebar is away. */
export function IndexingSign({ onClick }: { onClick: () => void }) {
  const isBusy = useReported(({ tasks }) => !!tasks?.length);
  return (
    isBusy && (
      <Button
        className="indexing-sign"
        size="compact-xs"
        variant="light"
        leftSection={<Loader size={12} />}
        onClick={onClick}
      >
        {t("indexing.title")}
      </Button>
    )
  );
}

/** What is being indexed, how fast, and for how much longer. */
export function Indexing() {
  const status = useCall("status", {}).data;
  const { tasks = status?.tasks ?? [], at } = useReported();
  const paused = status?.paused ?? false;
  if (!tasks.length && !paused) return null;
  return (
    <section className="card stack indexing" aria-label={t("indexing.title")}>
      <div className="row">
        <h2 className="grow">{t(paused ? "indexing.paused" : "indexing.title")}</h2>
        <IconButton
          icon={paused ? Play : Pause}
          label={t(paused ? "indexing.resume" : "indexing.pause")}
          onClick={() => void setPaused(!paused)}
        />
      </div>
      {tasks.slice(0, 3).map((task) => (
        <TaskProgress key={`${task.kind} ${task.startedAt}`} task={task} elapsedMs={at - task.startedAt} />
      ))}
    </section>
  );
}

function TaskProgress({
  task: { kind, subject, done, total },
  elapsedMs,
}: {
  task: Task;
  elapsedMs: number;
}) {
  const label = t(`indexing.${kind}`, { subject });
  const perSecond = elapsedMs > SETTLED_MS ? (1000 * done) / elapsedMs : 0;
  const amount = kind === "downloading" ? bytes : count;
  return (
    <div>
      <div className="row faint">
        <span className="clip grow">{label}</span>
        {total > 0 && `${amount(done)} / ${amount(total)}`}
      </div>
      <Progress
        size={4}
        transitionDuration={0}
        my={4}
        aria-label={label}
        value={total ? (100 * done) / total : 100}
        animated={!total}
      />
      {perSecond > 0 && total > done && (
        <p className="faint">
          {t("indexing.pace", {
            rate: amount(Number(perSecond.toPrecision(2))),
            left: duration(Math.max(1000, (1000 * (total - done)) / perSecond)),
          })}
        </p>
      )}
    </div>
  );
}
