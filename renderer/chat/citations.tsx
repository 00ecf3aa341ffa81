import { Tooltip } from "@mantine/core";
import { t } from "i18next";
import { CircleCheck, TriangleAlert } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import type { Citation, Doubt, Sentence } from "#core/agent/answer.js";
import { openSource } from "../app/state.js";
import { placeOf } from "../common/format.js";
import { namer } from "../common/paths.js";

const ON_HOVER_OR_FOCUS = { hover: true, focus: true, touch: false };
const PREVIEW_CHARACTERS = 500;

/** `name` tells its file from the others that are cited. */
type Named = Citation & { name: string };

export function named(citations: Citation[]): Named[] {
  const name = namer(citations);
  return citations.map((citation) => ({ ...citation, name: name(citation.path) }));
}

function Preview({ citation, children }: { citation: Named; children: ReactElement }) {
  const { name, quote, changed } = citation;
  const label = (
    <span className="stack">
      <span className="row">
        <b className="clip">{name}</b>
        <span className="faint clip grow">{placeOf(citation)}</span>
      </span>
      <span className="verbatim" dir="auto">
        {quote.length > PREVIEW_CHARACTERS
          ? `${quote.slice(0, PREVIEW_CHARACTERS)}…`
          : quote || t("citation.cleared")}
      </span>
      {changed && <span className="doubt-note">{t(`citation.${changed}`)}</span>}
    </span>
  );
  return (
    <Tooltip
      label={label}
      classNames={{ tooltip: "card preview" }}
      openDelay={150}
      maw={420}
      events={ON_HOVER_OR_FOCUS}
    >
      {children}
    </Tooltip>
  );
}

export function CitationMark({ citation, sentence }: { citation: Named; sentence?: Sentence }) {
  const quote = sentence?.quotes[sentence.citations.indexOf(citation.n)] || citation.quote;
  const source = { ...citation, quote };
  return (
    <Preview citation={source}>
      <button
        className="number citation"
        aria-label={t("citation.label", { n: citation.n, name: citation.name })}
        onClick={() => openSource(source)}
      >
        {citation.n}
      </button>
    </Preview>
  );
}

export function SourceList({ citations }: { citations: Citation[] }) {
  if (!citations.length) return null;
  return (
    <div className="row wrap" role="group" aria-label={t("citation.sources")}>
      {named(citations).map((citation) => (
        <Preview key={citation.n} citation={citation}>
          <button className="row source-chip" onClick={() => openSource(citation)}>
            <span className="number">{citation.n}</span>
            <span className="clip">{citation.name}</span>
            <span className="faint clip">{placeOf(citation)}</span>
            {citation.changed && (
              <TriangleAlert
                size={13}
                color="var(--warning)"
                aria-label={t(`citation.${citation.changed}`)}
              />
            )}
          </button>
        </Preview>
      ))}
    </div>
  );
}

export function Doubted({ doubt, children }: { doubt?: Doubt; children: ReactNode }) {
  const label = t(`doubt.${doubt?.kind ?? "no-source"}`, { words: doubt?.words.join(", ") });
  return (
    <Tooltip label={label} openDelay={150} inline events={ON_HOVER_OR_FOCUS}>
      <span className="doubted" tabIndex={0} aria-description={label}>
        {children}
      </span>
    </Tooltip>
  );
}

export function MatchSummary({ sentences }: { sentences: Sentence[] }) {
  if (!sentences.length) return null;
  const unmatched = sentences.filter(({ supported }) => !supported).length;
  return (
    <Tooltip label={t("doubt.explanation")}>
      <span className={`row match ${unmatched ? "doubt-note" : ""}`}>
        {unmatched ? <TriangleAlert size={14} /> : <CircleCheck size={14} />}
        {unmatched ? t("doubt.some", { count: unmatched }) : t("doubt.none")}
      </span>
    </Tooltip>
  );
}
