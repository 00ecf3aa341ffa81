import { Loader } from "@mantine/core";
import { t } from "i18next";
import { Fragment, memo } from "react";
import type { Block, Reference as Referred, Research } from "#core/research/research.js";
import { openSource } from "../app/state.js";
import { CitationMark } from "../chat/citations.js";
import { placeOf } from "../common/format.js";
import type { Work } from "./progress.js";

export interface ResearchProps {
  research: Research;
  /** By section, while it runs. */
  work?: Record<number, Work>;
}

export function Working({ work }: { work?: Work }) {
  const working = work?.working;
  return (
    <p className="row faint">
      <Loader size={12} />
      <span className="clip">
        {working ? t(`working.${working.on}`) : t("common.loading")}
        {working?.detail && `: ${working.detail}`}
      </span>
    </p>
  );
}

/** A report's text is never Markdown here: the core gives it as plain sentences. */
const Blocks = memo(function Blocks({ blocks, citations }: { blocks: Block[]; citations: Referred[] }) {
  return blocks.map((block, i) => {
    if (block.type === "note")
      return (
        <p key={i} className="note">
          {block.text}
        </p>
      );
    const Tag = block.type === "quotation" ? "blockquote" : "p";
    return (
      <Tag key={i} dir="auto">
        {block.lines.map(({ text, citations: numbers, quotes }, i) => (
          <Fragment key={i}>
            {text}
            {numbers.map((n, i) => (
              <CitationMark key={n} citation={{ ...citations[n - 1]!, quote: quotes[i]! }} />
            ))}{" "}
          </Fragment>
        ))}
        {block.from && <span className="faint">{block.from}</span>}
      </Tag>
    );
  });
});

interface ContentProps {
  blocks?: Block[];
  citations: Referred[];
  doing?: Work;
}

/** A section's findings, or the work on them. */
export function Content({ blocks, citations, doing }: ContentProps) {
  if (blocks) return <Blocks blocks={blocks} citations={citations} />;
  if (!doing) return <p className="note">{t("research.pending")}</p>;
  return (
    <div aria-busy>
      <Working work={doing} />
      {doing.draft && (
        <p className="note" dir="auto">
          {t("research.draft")} {doing.draft}
        </p>
      )}
    </div>
  );
}

export function ReportView({ research, work }: ResearchProps) {
  const { title, sections, gaps, citations, state } = research;
  return (
    <article className="answer" aria-label={title}>
      <h2 className="report-title" dir="auto">
        {title}
      </h2>
      {sections.map(({ heading, blocks }, position) => (
        <Fragment key={position}>
          <h3 dir="auto">{heading}</h3>
          <Content blocks={blocks} citations={citations} doing={work?.[position]} />
        </Fragment>
      ))}
      {(gaps.length > 0 || state === "done") && <h3>{t("research.gaps")}</h3>}
      {gaps.length > 0 ? (
        <ul aria-label={t("research.gaps")}>
          {gaps.map((gap) => (
            <li key={gap} dir="auto">
              {gap}
            </li>
          ))}
        </ul>
      ) : (
        state === "done" && <p className="note">{t("research.noGaps")}</p>
      )}
      {citations.length > 0 && (
        <>
          <h3>{t("research.references")}</h3>
          <ol className="references" aria-label={t("research.references")}>
            {citations.map((citation) => (
              <Reference key={citation.n} citation={citation} />
            ))}
          </ol>
        </>
      )}
    </article>
  );
}

function Reference({ citation }: { citation: Referred }) {
  const { n, name, title, changed } = citation;
  const place = placeOf(citation);
  return (
    <li>
      <button className="nav-item" onClick={() => openSource(citation)}>
        <span className="number">{n}</span>
        <span className="grow">
          {title ?? name}{" "}
          <span className="faint">
            {[title && name, place !== title && place].filter(Boolean).join(", ")}
          </span>{" "}
          {changed && <span className="faint doubt-note">{t(`citation.${changed}`)}</span>}
        </span>
      </button>
    </li>
  );
}
