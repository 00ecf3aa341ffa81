// The folders and files that a question is limited to.
import { Pill } from "@mantine/core";
import { t } from "i18next";
import type { TreeRow } from "#core/api/file-tree.js";
import { setUi } from "../app/state.js";
import { FileIcon } from "../common/file-icon.js";
import { folderNameOf, namer } from "../common/paths.js";

interface MentionsProps {
  options: TreeRow[];
  /** The index of the one that Enter would choose. */
  choice: number;
  onChoose: (path: string) => void;
}

/** What an `@` may stand for. The focus stays in the message box. */
export function Mentions({ options, choice, onChoose }: MentionsProps) {
  if (!options.length) return null;
  const name = namer(options);
  return (
    <div
      className="card mentions"
      id="mentions"
      role="listbox"
      aria-label={t("chat.limit")}
      onMouseDown={(event) => event.preventDefault()}
    >
      {options.map(({ path, file }, i) => (
        <div
          key={path}
          id={`mention-${i}`}
          className="nav-item"
          role="option"
          aria-selected={i === choice}
          onClick={() => onChoose(path)}
        >
          <FileIcon path={path} isFolder={!file} />
          <span className="clip">{name(path)}</span>
          <span className="faint clip grow">{file?.title ?? folderNameOf(path)}</span>
        </div>
      ))}
    </div>
  );
}

export function ScopePills({ scope }: { scope: string[] }) {
  if (!scope.length) return null;
  const name = namer(scope);
  return (
    <div className="row wrap" role="group" aria-label={t("chat.limitedTo")}>
      {scope.map((path) => (
        <Pill
          key={path}
          title={path}
          withRemoveButton
          removeButtonProps={{
            "aria-label": t("chat.unlimit", { name: name(path) }),
            "aria-hidden": false,
            tabIndex: 0,
          }}
          onRemove={() => setUi({ scope: scope.filter((other) => other !== path) })}
        >
          @{name(path)}
        </Pill>
      ))}
    </div>
  );
}
