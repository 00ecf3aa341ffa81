import { t } from "i18next";
import type { Candidate, Stage } from "#core/search/result.js";

export const STAGES: Stage[] = ["keyword", "section", "vector", "fused", "reranked"];

export function StageScores({ score, stages = {} }: { score?: number; stages?: Candidate["stages"] }) {
  return (
    <div className="row wrap faint scores">
      {score !== undefined && (
        <b>
          {t("stage.score")} {score.toFixed(2)}
        </b>
      )}
      {STAGES.map(
        (name) =>
          stages[name] && (
            <span key={name}>
              {t(`stage.${name}`)} {stages[name].score.toFixed(2)} (#{stages[name].rank})
            </span>
          ),
      )}
    </div>
  );
}
