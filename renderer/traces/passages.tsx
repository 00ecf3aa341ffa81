import { Badge } from "@mantine/core";
import { t } from "i18next";
import { SearchX } from "lucide-react";
import { memo } from "react";
import type { Step } from "#core/traces/trace.js";
import { duration } from "../common/format.js";
import { PassageCard } from "../common/passage-card.js";
import { namer } from "../common/paths.js";
import { Empty, Notices } from "../common/states.js";
import { StageScores } from "./stage-scores.js";
import { WhyNot } from "./why-not.js";

/** What each search gave the model. */
export const Passages = memo(function Passages({ steps }: { steps: Step[] }) {
  const searches = steps.filter((step) => step.kind === "search");
  const name = namer(searches.flatMap(({ result }) => result.passages));
  if (!searches.length)
    return <Empty icon={SearchX} title={t("inspector.noSearch")} advice={t("inspector.noSearchAdvice")} />;
  return (
    <div className="scroll stack padded" tabIndex={0}>
      {searches.map(({ query, by, result, numbers, ms }, i) => (
        <section key={i} className="stack">
          <h2 className="faint verbatim">
            {t(`step.searchBy.${by}`)}: {query} · {duration(ms)}
          </h2>
          <Notices notices={result.notices} />
          {!result.passages.length && <p>{t("search.none")}</p>}
          {result.passages.map((passage, i) => (
            <PassageCard
              key={i}
              passage={passage}
              name={name(passage.path)}
              n={numbers[i]}
              words={result.words}
            >
              <StageScores
                score={passage.score}
                stages={result.candidates.find(({ id }) => id === passage.id)?.stages}
              />
              {numbers[i] === null && (
                <Badge variant="light" color="yellow">
                  {t("outcome.over-budget")}
                </Badge>
              )}
            </PassageCard>
          ))}
        </section>
      ))}
      <WhyNot />
    </div>
  );
});
