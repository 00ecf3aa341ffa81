import { Badge, Button, SegmentedControl, Select, Textarea } from "@mantine/core";
import i18next, { t } from "i18next";
import { ScrollText, Table } from "lucide-react";
import { create } from "zustand";
import type { ResearchKind } from "#core/research/research.js";
import { Page } from "../app/page.js";
import { openResearch } from "../app/state.js";
import { isSendKey } from "../common/keys.js";
import { PathFilter } from "../common/path-filter.js";
import { act, useCall } from "../core/client.js";
import { ModelMenu } from "../settings/model-picker.js";
import { begin, PLANNER, usePlanning, useProgress } from "./progress.js";
import { Working } from "./report.js";

const KINDS: ResearchKind[] = ["report", "table"];
const ICONS = { report: ScrollText, table: Table };
/** Searches for one section. Undefined leaves it to the core. */
const DEPTHS = { quick: 1, usual: undefined, thorough: 6 };
type Depth = keyof typeof DEPTHS;

/** Outlives the view. */
const useDraft = create<{ topic: string; kind: ResearchKind; paths: string[]; depth: Depth }>(() => ({
  topic: "",
  kind: "report",
  paths: [],
  depth: "usual",
}));

export function StartPage() {
  return (
    <Page title={t("nav.research")}>
      <div className="scroll">
        <div className="column stack research">
          <Request />
          <Earlier />
        </div>
      </div>
    </Page>
  );
}

function Request() {
  const { topic, kind, paths, depth } = useDraft();
  const { runId } = usePlanning();
  const planner = useProgress(runId)?.sections[PLANNER];
  const isEmpty = useCall("overview", {}).data?.searchable === 0;
  const canBegin = topic.trim() !== "" && !runId && !isEmpty;

  async function submit(event: { preventDefault(): void }) {
    event.preventDefault();
    if (canBegin && (await begin({ topic, kind, in: paths, searches: DEPTHS[depth] })))
      useDraft.setState({ topic: "" });
  }

  return (
    <form className="card stack" onSubmit={(event) => void submit(event)}>
      <SegmentedControl<ResearchKind>
        aria-label={t("research.kindLabel")}
        data={KINDS.map((value) => ({ value, label: t(`research.kind.${value}`) }))}
        value={kind}
        onChange={(kind) => useDraft.setState({ kind })}
      />
      <Textarea
        autosize
        minRows={2}
        maxRows={6}
        autoFocus
        data-start
        dir="auto"
        label={t(`research.topic.${kind}`)}
        description={isEmpty ? t("search.addFirst") : t(`research.promise.${kind}`)}
        placeholder={t(`research.example.${kind}`)}
        value={topic}
        onChange={({ target }) => useDraft.setState({ topic: target.value })}
        onKeyDown={(event) => isSendKey(event) && void submit(event)}
      />
      <div className="research-options">
        <PathFilter paths={paths} onChange={(paths) => useDraft.setState({ paths })} />
        <Select<Depth>
          size="xs"
          label={t("research.depthLabel")}
          data={(Object.keys(DEPTHS) as Depth[]).map((value) => ({
            value,
            label: t(`research.depth.${value}`),
          }))}
          value={depth}
          onChange={(depth) => useDraft.setState({ depth: depth! })}
        />
      </div>
      <div className="row">
        {runId ? <Working work={planner} /> : <ModelMenu />}
        {runId ? (
          <Button
            key="stop"
            ml="auto"
            flex="none"
            variant="default"
            onClick={() => void act("stop", { runId })}
          >
            {t("chat.stop")}
          </Button>
        ) : (
          <Button key="begin" ml="auto" flex="none" type="submit" disabled={!canBegin}>
            {t(`research.begin.${kind}`)}
          </Button>
        )}
      </div>
    </form>
  );
}

function Earlier() {
  const saved = useCall("listResearch", {}).data;
  return (
    <section className="stack" aria-label={t("research.earlier")}>
      <h2>{t("research.earlier")}</h2>
      {saved?.length === 0 && <p className="faint">{t("research.none")}</p>}
      <div>
        {saved?.map(({ id, kind, topic, state, createdAt }) => {
          const Icon = ICONS[kind];
          return (
            <button key={id} className="nav-item" onClick={() => openResearch(id)}>
              <Icon size={16} />
              <span className="clip grow">{topic}</span>
              {state !== "done" && (
                <Badge
                  variant="light"
                  color={state === "running" ? "teal" : state === "failed" ? "red" : "gray"}
                >
                  {t(`research.state.${state}`)}
                </Badge>
              )}
              <span className="faint">{new Date(createdAt).toLocaleDateString(i18next.language)}</span>
            </button>
          );
        })}
      </div>
    </section>
  );
}
