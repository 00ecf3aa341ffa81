import { MultiSelect, TextInput } from "@mantine/core";
import { t } from "i18next";
import { memo } from "react";
import type { Scope } from "#core/search/scope.js";
import { PathFilter } from "../common/path-filter.js";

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

export const NO_FILTERS = { in: [] as string[], types: [] as Type[], after: "", before: "" };
type Chosen = typeof NO_FILTERS;

export const scopeOf = (filters: Chosen): Scope => ({
  in: filters.in,
  types: filters.types.flatMap((type) => TYPES[type]),
  after: filters.after || undefined,
  before: filters.before || undefined,
});

interface Props {
  filters: Chosen;
  onChange: (filters: Chosen) => void;
}

export const Filters = memo(function Filters({ filters, onChange }: Props) {
  const filter = (change: Partial<Chosen>) => onChange({ ...filters, ...change });
  return (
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
  );
});
