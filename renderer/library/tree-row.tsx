import { Badge } from "@mantine/core";
import { t } from "i18next";
import { ChevronRight, CircleMinus, MessageSquare } from "lucide-react";
import { memo } from "react";
import type { TreeRow } from "#core/api/file-tree.js";
import { openChat } from "../app/state.js";
import { FileIcon } from "../common/file-icon.js";
import { bytes } from "../common/format.js";
import { IconButton } from "../common/icon-button.js";
import { remove } from "./actions.js";
import { Remedy } from "./remedy.js";

interface Props {
  row: TreeRow;
  name: string;
  isRoot: boolean;
  /** Only the current row's buttons are reached by Tab. */
  isCurrent: boolean;
  isPointed: boolean;
  showsReason: boolean;
}

export const Row = memo(function Row({ row, name, isRoot, isCurrent, isPointed, showsReason }: Props) {
  const { path, file, searchable, problems, pending } = row;
  const tabIndex = isCurrent ? 0 : -1;
  const aside =
    !showsReason && (file?.reason ?? (file?.title && !row.name.startsWith(file.title) && file.title));
  return (
    <>
      <ChevronRight size={14} className="chevron" />
      <FileIcon path={path} isFolder={!file} />
      <div className="grow" title={[path, file?.reason].filter(Boolean).join("\n")}>
        <p className="clip">
          {name} {aside && <span className="faint aside">{aside}</span>}
        </p>
        {showsReason && <p className="faint clip">{file?.reason}</p>}
      </div>
      {(isCurrent || isPointed) && (
        <span className="row row-actions">
          {searchable > 0 && (
            <IconButton
              icon={MessageSquare}
              label={t("library.askAbout")}
              tabIndex={tabIndex}
              onClick={() => openChat(null, [path])}
            />
          )}
          {file?.status !== "ignored" && (
            <IconButton
              icon={CircleMinus}
              label={t(isRoot ? "library.remove" : "library.exclude")}
              tabIndex={tabIndex}
              onClick={() => void remove(row, isRoot)}
            />
          )}
        </span>
      )}
      {file && <Remedy file={file} tabIndex={tabIndex} />}
      {!file && problems > 0 && (
        <Badge variant="light" color="yellow">
          {t("library.problems", { count: problems })}
        </Badge>
      )}
      {!file && pending > 0 && (
        <Badge variant="light" color="gray">
          {t("library.waiting", { count: pending })}
        </Badge>
      )}
      {file && file.status !== "indexed" ? (
        <Badge variant="light" color={problems ? "yellow" : "gray"}>
          {t(`status.${file.status}`)}
        </Badge>
      ) : (
        <span className="faint size">
          {file
            ? `${t("status.indexed")} · ${bytes(file.size ?? 0)}`
            : t("library.documents", { count: searchable })}
        </span>
      )}
    </>
  );
});
