import { MultiSelect } from "@mantine/core";
import { t } from "i18next";
import { useState } from "react";
import { useCall } from "../core/client.js";
import { namer } from "./paths.js";

/** Picks folders and files of the library. None means all of it. */
export function PathFilter({ paths, onChange }: { paths: string[]; onChange: (paths: string[]) => void }) {
  const [query, setQuery] = useState("");
  const found = useCall("tree", { query, only: "searchable", limit: 12 }, { steady: true }).data?.rows ?? [];
  const options = [...new Set([...paths, ...found.map(({ path }) => path)])];
  const name = namer(options);
  return (
    <MultiSelect
      size="xs"
      searchable
      label={t("search.in")}
      placeholder={paths.length ? undefined : t("search.everywhere")}
      data={options.map((value) => ({ value, label: name(value) }))}
      filter={({ options }) => options}
      searchValue={query}
      onSearchChange={setQuery}
      value={paths}
      onChange={onChange}
    />
  );
}
