import { t } from "i18next";
import { useState } from "react";
import type { Candidate } from "#core/search/result.js";
import { openSource } from "../app/state.js";
import { dotted, placeOf } from "../common/format.js";
import { namer } from "../common/paths.js";
import { STAGES } from "./stage-scores.js";

const CHART = { width: 380, height: 190, left: 44, right: 30, top: 12, bottom: 30 };

const isSent = ({ outcome }: Candidate) => outcome === "sent" || outcome === "trimmed";

const verdictOn = (candidate: Candidate) =>
  dotted(
    t(`outcome.${candidate.outcome}`),
    placeOf(candidate),
    ...candidate.reasons.map((reason) => t(`reason.${reason}`)),
  );

/** How each candidate's rank moved from stage to stage, and what became of it. */
export function Candidates({ candidates }: { candidates: Candidate[] }) {
  const [pointed, setPointed] = useState<number>();
  if (!candidates.length) return <p>{t("search.none")}</p>;
  const stages = STAGES.filter((name) => candidates.some(({ stages }) => stages[name]));
  const nameOfFile = namer(candidates);
  const pointer = (index: number) => ({
    className: `${isSent(candidates[index]!) ? "sent" : ""} ${index === pointed ? "pointed" : ""}`,
    onPointerEnter: () => setPointed(index),
    onFocus: () => setPointed(index),
  });
  const worst = Math.max(
    10,
    ...candidates.flatMap((candidate) => stages.map((name) => candidate.stages[name]?.rank ?? 1)),
  );
  const x = (column: number) =>
    CHART.left + ((CHART.width - CHART.left - CHART.right) * column) / Math.max(1, stages.length - 1);
  // The first few ranks matter most.
  const y = (rank: number) =>
    CHART.top + ((CHART.height - CHART.top - CHART.bottom) * Math.log(rank)) / Math.log(worst);

  return (
    <div className="stack" onPointerLeave={() => setPointed(undefined)}>
      <svg
        className="rank-chart"
        viewBox={`0 0 ${CHART.width} ${CHART.height}`}
        role="img"
        aria-label={t("stage.chart")}
      >
        {[1, 3, 10, 30, 100, 300]
          .filter((rank) => rank <= worst)
          .map((rank) => (
            <g key={rank}>
              <line x1={CHART.left - 10} x2={CHART.width - 10} y1={y(rank)} y2={y(rank)} />
              <text x={CHART.left - 14} y={y(rank) + 3} textAnchor="end">
                #{rank}
              </text>
            </g>
          ))}
        {stages.map((name, column) => (
          <text key={name} x={x(column)} y={CHART.height - 8} textAnchor="middle">
            {t(`stage.${name}`)}
          </text>
        ))}
        {candidates
          .map((candidate, index) => {
            const points = stages.flatMap((name, column) =>
              candidate.stages[name] ? [[x(column), y(candidate.stages[name].rank)]] : [],
            );
            return (
              <g key={index} {...pointer(index)}>
                <title>{`${nameOfFile(candidate.path)} ${placeOf(candidate)}`}</title>
                <polyline points={points.join(" ")} />
                {points.map(([cx, cy]) => (
                  <circle key={cx} cx={cx} cy={cy} r={3} />
                ))}
              </g>
            );
          })
          .reverse()}
      </svg>
      <table className="candidates">
        <thead>
          <tr>
            <th>{t("stage.passage")}</th>
            {stages.map((name) => (
              <th key={name}>{t(`stage.${name}`)}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {candidates.map((candidate, index) => (
            <tr key={index} {...pointer(index)}>
              <td>
                <button
                  className="clip"
                  title={candidate.text}
                  onClick={() => openSource({ ...candidate, quote: candidate.text })}
                >
                  {nameOfFile(candidate.path)}
                </button>
                <p className="faint clip" title={verdictOn(candidate)}>
                  {verdictOn(candidate)}
                </p>
                <p className="faint clip" dir="auto">
                  {candidate.text.slice(0, 120)}
                </p>
              </td>
              {stages.map((name) => (
                <td key={name}>
                  {candidate.stages[name] ? `#${candidate.stages[name].rank}` : "–"}
                  <p className="faint">{candidate.stages[name]?.score.toFixed(2)}</p>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
