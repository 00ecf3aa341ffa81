import { Alert, Button, TextInput } from "@mantine/core";
import { t } from "i18next";
import { createContext, use } from "react";
import type { Input } from "#core/api/lectern.js";
import type { Trace } from "#core/traces/trace.js";
import { showDialog } from "../common/dialogs.js";
import { PassageCard, PassageCards } from "../common/passage-card.js";
import { namer } from "../common/paths.js";
import { useQueryField } from "../common/query-field.js";
import { Loaded } from "../common/states.js";
import { useCall } from "../core/client.js";
import { StageScores } from "./stage-scores.js";

/** The trace in the inspector, for whatever is shown inside it. */
export const Inspected = createContext<Trace | undefined>(undefined);

/** One for each query, as it was searched. */
function searchesOf({ steps, scope, focus }: Trace) {
  const searches = steps.filter((step) => step.kind === "search");
  return searches
    .filter(({ query }, i) => searches.findIndex((other) => other.query === query) === i)
    .map(({ query, by, share }) => ({ ...scope, query, share, focus: by === "app" ? focus : undefined }));
}

/** Asks about one passage or, without an id, about one that the user then finds. */
export function WhyNot({ passageId }: { passageId?: number }) {
  const trace = use(Inspected);
  if (!trace || !searchesOf(trace).length) return null;
  const content = passageId ? <Explanations trace={trace} passageId={passageId} /> : <Finder trace={trace} />;
  return (
    <Button
      size="compact-xs"
      variant="subtle"
      flex="none"
      onClick={() => showDialog({ title: t("whyNot.title"), size: "lg", content })}
    >
      {t(passageId ? "whyNot.title" : "whyNot.another")}
    </Button>
  );
}

function Finder({ trace }: { trace: Trace }) {
  const { query, field } = useQueryField();
  const results = useCall("search", query ? { query, topK: 6 } : null, { steady: true });
  return (
    <div className="stack">
      <TextInput data-autofocus label={t("whyNot.find")} {...field} />
      {query && (
        <Loaded query={results}>
          {({ passages, words }) =>
            passages.length ? (
              <Inspected value={trace}>
                <PassageCards
                  passages={passages}
                  words={words}
                  footer={({ id }) => <WhyNot passageId={id} />}
                />
              </Inspected>
            ) : (
              <p>{t("search.none")}</p>
            )
          }
        </Loaded>
      )}
    </div>
  );
}

function Explanations({ trace, passageId }: { trace: Trace; passageId: number }) {
  return (
    <div className="stack">
      {searchesOf(trace).map((search) => (
        <Explanation key={search.query} search={{ ...search, passageId }} />
      ))}
      <p className="faint">{t("whyNot.asOfNow")}</p>
    </div>
  );
}

function Explanation({ search }: { search: Input<"explainPassage"> }) {
  return (
    <section className="stack">
      <h3 className="verbatim">
        {t("step.search")}: {search.query}
      </h3>
      <Loaded query={useCall("explainPassage", search)}>
        {({ candidate, weakestSent, matchedWords, missingWords }) => (
          <>
            <Alert role="status" p="xs">
              {t(`whyNot.${candidate?.outcome ?? "outside"}`)}{" "}
              {candidate?.reasons.map((reason) => `(${t(`reason.${reason}`)})`).join(" ")}
            </Alert>
            {matchedWords.length > 0 && <p>{t("whyNot.has", { words: matchedWords.join(", ") })}</p>}
            {missingWords.length > 0 && <p>{t("whyNot.lacks", { words: missingWords.join(", ") })}</p>}
            {candidate && (
              <PassageCard passage={candidate} words={matchedWords}>
                <StageScores score={candidate.score} stages={candidate.stages} />
              </PassageCard>
            )}
            {candidate && weakestSent && weakestSent.id !== candidate.id && (
              <div>
                <p className="faint">
                  {t("whyNot.toBeat", { name: namer([candidate, weakestSent])(weakestSent.path) })}
                </p>
                <StageScores score={weakestSent.score} stages={weakestSent.stages} />
              </div>
            )}
          </>
        )}
      </Loaded>
    </section>
  );
}
