import { SegmentedControl } from "@mantine/core";
import { t } from "i18next";
import { Copy, FileWarning, FolderOpen, X } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import type { FileEntry } from "#core/store/files.js";
import { setUi, type Source } from "../app/state.js";
import { FileIcon, IMAGE } from "../common/file-icon.js";
import { copyText } from "../common/files.js";
import { dotted } from "../common/format.js";
import { IconButton } from "../common/icon-button.js";
import { nameOf } from "../common/paths.js";
import { Empty, Loaded, Loading, Notices } from "../common/states.js";
import { useCall } from "../core/client.js";
import { desktop } from "../core/transport.js";
import { Remedy } from "../library/remedy.js";
import { ImageView } from "./picture.js";
import { ChunksView, TextView } from "./text-view.js";
import "./viewer.css";

const PdfView = lazy(() => import("./pdf-view.js"));

type Mode = "original" | "text" | "chunks";

/** A document of the library, at the place that a citation or a result names. */
export function Viewer({ source }: { source: Source }) {
  const { path, changed } = source;
  const listing = useCall("list", { in: path });
  return (
    <section className="viewer" aria-label={t("inspector.source")}>
      <div className="bar">
        <FileIcon path={path} />
        <h2 className="clip grow" title={path}>
          {nameOf(path)}
        </h2>
        {desktop ? (
          <IconButton
            icon={FolderOpen}
            label={t("viewer.showInFolder")}
            onClick={() => void desktop?.showInFolder(path)}
          />
        ) : (
          <IconButton icon={Copy} label={t("viewer.copyPath")} onClick={() => copyText(path)} />
        )}
        <IconButton
          icon={X}
          label={t("common.close")}
          onClick={() => setUi({ source: null, inspectorTab: "passages" })}
        />
      </div>
      <Notices notices={changed && [t(`citation.${changed}`)]} />
      <Loaded query={listing}>
        {({ files }) => {
          const file = files.find((file) => file.path === path);
          if (file?.passages)
            return <Contents key={`${path} ${file.modified} ${file.passages}`} file={file} source={source} />;
          return (
            <Empty
              icon={FileWarning}
              title={t(file ? `status.${file.status}` : "viewer.gone")}
              advice={file?.reason ?? t(file ? "viewer.noText" : "viewer.goneAdvice")}
            >
              {file ? (
                <Remedy file={file} />
              ) : (
                source.quote && <blockquote className="card verbatim">{source.quote}</blockquote>
              )}
            </Empty>
          );
        }}
      </Loaded>
    </section>
  );
}

function Contents({ file, source }: { file: FileEntry; source: Source }) {
  const Original = /\.pdf$/i.test(file.path) ? PdfView : IMAGE.test(file.path) ? ImageView : undefined;
  const modes: Mode[] = Original ? ["original", "text", "chunks"] : ["text", "chunks"];
  const [mode, setMode] = useState(modes[0]!);
  const View = { original: Original!, text: TextView, chunks: ChunksView }[mode];
  const about = dotted(file.title, file.author, file.date);
  return (
    <>
      <div className="row viewer-tools">
        <SegmentedControl<Mode>
          size="xs"
          flex="none"
          aria-label={t("library.show")}
          data={modes.map((value) => ({ value, label: t(`viewer.${value}`) }))}
          value={mode}
          onChange={setMode}
        />
        <span className="faint clip" title={about}>
          {about}
        </span>
      </div>
      <Suspense fallback={<Loading />}>
        <View source={source} />
      </Suspense>
    </>
  );
}
