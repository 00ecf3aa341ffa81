import { Button, SegmentedControl, TextInput } from "@mantine/core";
import { t } from "i18next";
import { FilePlus, FolderPlus, RefreshCw, Search } from "lucide-react";
import type { Output } from "#core/api/lectern.js";
import { commands } from "../app/commands.js";
import { Page } from "../app/page.js";
import { setUi, useUi } from "../app/state.js";
import { count } from "../common/format.js";
import { IconButton } from "../common/icon-button.js";
import { useQueryField } from "../common/query-field.js";
import { Loaded, Notices } from "../common/states.js";
import { act, useCall } from "../core/client.js";
import { Viewer } from "../viewer/viewer.js";
import { DropZone } from "../welcome/welcome.js";
import { EmbedderSuggestion } from "./suggestion.js";
import { Tree } from "./tree.js";

export function LibraryView() {
  const overview = useCall("overview", {});
  const source = useUi((ui) => ui.source);
  return (
    <Page
      title={t("nav.library")}
      actions={
        <>
          <IconButton
            icon={RefreshCw}
            label={t("library.sync")}
            onClick={() => void act("sync", { retry: true })}
          />
          <IconButton icon={FilePlus} label={t("library.addFiles")} onClick={commands.addFiles.run} />
          <Button size="xs" leftSection={<FolderPlus size={15} />} onClick={commands.addFolder.run}>
            {t("library.addFolder")}
          </Button>
        </>
      }
      panel={source && <Viewer source={source} />}
    >
      <Loaded query={overview}>
        {(overview) =>
          overview.roots.length ? (
            <Files {...overview} />
          ) : (
            <div className="empty">
              <DropZone />
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}

function Files({ roots, searchable, problems, ignored }: Output<"overview">) {
  const status = useCall("status", {}).data;
  const filter = useUi((ui) => ui.libraryFilter);
  const { query, field } = useQueryField();
  return (
    <>
      <div className="stack padded">
        <div className="row wrap">
          <TextInput
            type="search"
            flex="1 1 160px"
            data-start
            leftSection={<Search size={15} />}
            aria-label={t("library.find")}
            placeholder={t("library.find")}
            {...field}
          />
          <SegmentedControl<typeof filter>
            aria-label={t("library.show")}
            value={filter}
            onChange={(libraryFilter) => setUi({ libraryFilter })}
            data={[
              { value: "all", label: t("library.filter.all") },
              { value: "problems", label: `${t("library.filter.problems")} ${count(problems)}` },
              { value: "ignored", label: `${t("library.filter.ignored")} ${count(ignored)}` },
            ]}
          />
        </div>
        <Notices notices={status?.notices} />
        {status?.suggestedEmbedder && <EmbedderSuggestion embedder={status.suggestedEmbedder} />}
      </div>
      <Tree
        key={`${filter} ${query}`}
        query={query}
        only={filter === "all" ? undefined : filter}
        roots={roots}
      />
      <footer className="faint library-footer">
        {t("library.documents", { count: searchable })} ·{" "}
        {t("library.passages", { count: status?.passages ?? 0 })}
      </footer>
    </>
  );
}
