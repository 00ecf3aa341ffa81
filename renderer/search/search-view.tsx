import { Loader, TextInput } from "@mantine/core";
import { useIsFetching } from "@tanstack/react-query";
import { t } from "i18next";
import { Search, SearchX } from "lucide-react";
import { memo, useEffect, useMemo, useState } from "react";
import type { SearchResult } from "#core/search/result.js";
import type { Scope } from "#core/search/scope.js";
import { Page } from "../app/page.js";
import { setUi, useUi } from "../app/state.js";
import { duration } from "../common/format.js";
import { PassageCards } from "../common/passage-card.js";
import { useQueryField } from "../common/query-field.js";
import { Empty, Loaded, Notices } from "../common/states.js";
import { useCall } from "../core/client.js";
import { Viewer } from "../viewer/viewer.js";
import { Filters, NO_FILTERS, scopeOf } from "./filters.js";
import "./search.css";

const RESULTS = 12;

export function SearchView() {
  const source = useUi((ui) => ui.source);
  const { query, field } = useQueryField(useUi.getState().searchQuery);
  useEffect(() => setUi({ searchQuery: query }), [query]);
  const [filters, setFilters] = useState(NO_FILTERS);
  const scope = useMemo(() => scopeOf(filters), [filters]);
  const isSearching = useIsFetching({ queryKey: ["search"] }) > 0;
  const isEmpty = useCall("overview", {}).data?.searchable === 0;
  return (
    <Page title={t("nav.search")} panel={source && <Viewer source={source} />}>
      <search className="column stack padded">
        <TextInput
          size="md"
          autoFocus
          data-start
          leftSection={isSearching ? <Loader size={16} /> : <Search size={17} />}
          aria-label={t("nav.search")}
          placeholder={t("search.placeholder")}
          {...field}
        />
        <Filters filters={filters} onChange={setFilters} />
      </search>
      {query ? (
        <Results query={query} scope={scope} advice={t(isEmpty ? "search.addFirst" : "search.noneAdvice")} />
      ) : (
        <Empty
          icon={Search}
          title={t("search.start")}
          advice={t(isEmpty ? "search.addFirst" : "search.startAdvice")}
        />
      )}
    </Page>
  );
}

interface ResultsProps {
  query: string;
  scope: Scope;
  /** For when nothing is found. */
  advice: string;
}

const Results = memo(function Results({ query, scope, advice }: ResultsProps) {
  return (
    <Loaded query={useCall("search", { query, topK: RESULTS, ...scope }, { steady: true })}>
      {(result) =>
        result.passages.length ? (
          <Found key={result.words.join()} result={result} />
        ) : (
          <Empty icon={SearchX} title={t("search.none")} advice={advice} />
        )
      }
    </Loaded>
  );
});

const Found = memo(function Found({ result: { passages, words, notices, ms } }: { result: SearchResult }) {
  return (
    <div className="scroll">
      <div className="column stack padded">
        <p className="faint" role="status">
          {t("library.passages", { count: passages.length })} · {duration(ms)}
        </p>
        <Notices notices={notices} />
        <PassageCards passages={passages} words={words} />
      </div>
    </div>
  );
});
