import { Alert, Select } from "@mantine/core";
import { diffWordsWithSpace } from "diff";
import { t } from "i18next";
import { useMemo, useState } from "react";
import type { Difference, Trace } from "#core/traces/trace.js";
import { dotted, duration } from "../common/format.js";
import { Loaded } from "../common/states.js";
import { useCall } from "../core/client.js";
import { Timeline } from "./timeline.js";

/** Texts that differ by more words than this are shown as wholly different, which is quick. */
const MAX_EDITS = 400;

/** A trace beside a new run of the same question. */
export function ReplayView({ trace }: { trace: Trace }) {
  const [model, setModel] = useState("");
  const models = useCall("chatModels", {}).data?.models ?? [];
  const replay = useCall("replay", { traceId: trace.id, model: model || undefined });
  return (
    <div className="stack">
      <Select
        maw={420}
        label={t("replay.with")}
        data={[
          { value: "", label: t("replay.recorded") },
          ...models.map(({ name }) => ({ value: name, label: t("replay.live", { model: name }) })),
        ]}
        value={model}
        onChange={(name) => setModel(name ?? "")}
      />
      <Loaded query={replay}>
        {({ same, differences, trace: again }) => (
          <>
            <Alert role="status" p="xs" color={same ? "teal" : "yellow"}>
              {same ? t("replay.same") : t("replay.differences", { count: differences.length })}
            </Alert>
            <div className="side-by-side">
              <RunColumn title={t("replay.then")} trace={trace} />
              <RunColumn title={t("replay.now")} trace={again} />
            </div>
            {differences.map((difference, i) => (
              <DifferenceView key={i} difference={difference} />
            ))}
          </>
        )}
      </Loaded>
    </div>
  );
}

function RunColumn({ title, trace }: { title: string; trace: Trace }) {
  return (
    <section className="card stack">
      <div className="row">
        <h3 className="grow">{title}</h3>
        <span className="faint">{dotted(trace.model?.name, duration(trace.ms))}</span>
      </div>
      <p className="verbatim" dir="auto">
        {trace.answer}
      </p>
      <Timeline steps={trace.steps} />
    </section>
  );
}

function DifferenceView({ difference: { what, summary, before, after } }: { difference: Difference }) {
  const changes = useMemo(
    () => diffWordsWithSpace(before, after, { maxEditLength: MAX_EDITS }),
    [before, after],
  );
  const side = (Changed: "del" | "ins", hidden: "added" | "removed") =>
    changes?.map(
      (change, i) =>
        !change[hidden] &&
        (change.added || change.removed ? <Changed key={i}>{change.value}</Changed> : change.value),
    );
  return (
    <section className="stack">
      <h3>
        {t(`replay.what.${what}`)} <span className="faint">{summary}</span>
      </h3>
      <div className="side-by-side">
        <pre className="code">{side("del", "added") ?? before}</pre>
        <pre className="code">{side("ins", "removed") ?? after}</pre>
      </div>
    </section>
  );
}
