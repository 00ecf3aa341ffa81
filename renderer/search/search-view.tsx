import { Loader, MultiSelect, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { t } from "i18next";
import { Search, SearchX } from "lucide-react";
import { useState } from "react";
import { Page } from "../app/page.js";
import { setUi, useUi } from "../app/state.js";
import { duration } from "../common/format.js";
import { PassageCard } from "../common/passage-card.js";
import { PathFilter } from "../common/path-filter.js";
import { Empty, Loaded, Notices } from "../common/states.js";
import { useCall } from "../core/client.js";
import { Viewer } from "../viewer/viewer.js";
import "./search.css";

const RESULTS = 20;
const TYPES = {
  pdf: ["pdf"],
  documents: ["docx", "doc", "odt", "rtf", "wps", "epub"],
  sheets: ["xlsx", "xls", "ods", "csv", "tsv", "et"],
  slides: ["pptx", "odp", "dps"],
  notes: ["md", "markdown", "txt"],
  web: ["html", "htm", "eml"],
  images: ["png", "jpg", "jpeg", "webp", "tif", "tiff", "bmp", "gif"],
};
type Type = keyof typeof TYPES;

export function SearchView() {
  const typed = useUi((ui) => ui.searchQuery);
  const source = useUi((ui) => ui.source);
  const [query] = useDebouncedValue(typed.trim(), 150);
  const [filters, setFilters] = useState({ in: [] as string[], types: [] as Type[], after: "", before: "" });
  const filter = (change: Partial<typeof filters>) => setFilters({ ...filters, ...change });
  const scope = {
    in: filters.in,
    types: filters.types.flatMap((type) => TYPES[type]),
    after: filters.after || undefined,
    before: filters.before || undefined,
  };
  const results = useCall("search", query ? { query, topK: RESULTS, ...scope } : null, { steady: true });
  const isEmpty = useCall("overview", {}).data?.searchable === 0;
  return (
    <Page title={t("nav.search")} panel={source && <Viewer source={source} />}>
      <search className="column stack padded">
        <TextInput
          size="md"
          autoFocus
          data-start
          leftSection={results.isFetching ? <Loader size={16} /> : <Search size={17} />}
          aria-label={t("nav.search")}
          placeholder={t("search.placeholder")}
          value={typed}
          onChange={({ target }) => setUi({ searchQuery: target.value })}
        />
        <div className="filters">
          <PathFilter paths={filters.in} onChange={(paths) => filter({ in: paths })} />
          <MultiSelect<Type>
            size="xs"
            label={t("search.type")}
            placeholder={filters.types.length ? undefined : t("search.anyType")}
            data={(Object.keys(TYPES) as Type[]).map((value) => ({
              value,
              label: t(`search.types.${value}`),
            }))}
            value={filters.types}
            onChange={(types) => filter({ types })}
          />
          {(["after", "before"] as const).map((bound) => (
            <TextInput
              key={bound}
              size="xs"
              type="date"
              max="9999-12-31"
              label={t(`search.${bound}`)}
              value={filters[bound]}
              onChange={({ target }) => filter({ [bound]: target.value })}
            />
          ))}
        </div>
      </search>
      {query ? (
        <Loaded query={results}>
          {({ passages, words, notices, ms }) =>
            passages.length ? (
              <div className="scroll" key={words.join()}>
                <div className="column stack padded">
                  <p className="faint" role="status">
                    {t("library.passages", { count: passages.length })} · {duration(ms)}
                  </p>
                  <Notices notices={notices} />
                  {passages.map((passage) => (
                    <PassageCard key={`${passage.id} ${passage.path}`} passage={passage} words={words} />
                  ))}
                </div>
              </div>
            ) : (
              <Empty
                icon={SearchX}
                title={t("search.none")}
                advice={t(isEmpty ? "search.addFirst" : "search.noneAdvice")}
              />
            )
          }
        </Loaded>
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
