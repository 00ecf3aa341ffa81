import { useVirtualizer } from "@tanstack/react-virtual";
import { t } from "i18next";
import { FileSearch } from "lucide-react";
import { type KeyboardEvent, useDeferredValue, useRef, useState } from "react";
import type { TreeRow } from "#core/api/file-tree.js";
import { openSource, setUi, useUi } from "../app/state.js";
import { namer } from "../common/paths.js";
import { Empty, Failed } from "../common/states.js";
import { useCall } from "../core/client.js";
import { remove } from "./actions.js";
import { Row } from "./tree-row.js";

/** Rows are fetched three pages at a time, around those in sight. */
const PAGE = 60;

interface Props {
  query: string;
  only?: "problems" | "ignored";
  roots: string[];
}

export function Tree({ query, only, roots }: Props) {
  const open = useUi((ui) => ui.openFolders);
  const isFlat = Boolean(query || only);
  const scroller = useRef<HTMLDivElement>(null);
  const [current, setCurrent] = useState(0);
  const [pointed, setPointed] = useState<number>();
  const [offset, setOffset] = useState(0);
  const rows = useCall("tree", { open, query, only, offset, limit: 3 * PAGE }, { steady: true });
  const data = useDeferredValue(rows.data);
  const total = data?.total ?? 0;
  const rowAt = (index: number) => data?.rows[index - data.offset];
  const list = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    estimateSize: () => (only ? 56 : 34),
    overscan: 4,
    useFlushSync: false,
    onChange: ({ range }) => setOffset(Math.max(0, Math.floor((range?.startIndex ?? 0) / PAGE) - 1) * PAGE),
  });

  function activate({ path, file }: TreeRow) {
    if (file) openSource({ path });
    else
      setUi({ openFolders: open.includes(path) ? open.filter((other) => other !== path) : [...open, path] });
  }

  function moveTo(index: number) {
    const within = Math.max(0, Math.min(total - 1, index));
    setCurrent(within);
    list.scrollToIndex(within);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.target !== event.currentTarget) return;
    const row = rowAt(current);
    const isOpen = !!row && open.includes(row.path);
    const moves = { ArrowDown: 1, ArrowUp: -1, PageDown: 15, PageUp: -15, End: total, Home: -total };
    if (event.key in moves) moveTo(current + moves[event.key as keyof typeof moves]);
    else if (!row) return;
    else if (event.key === "Enter" || event.key === " ") activate(row);
    else if (event.key === "Delete") void remove(row, roots.includes(row.path));
    else if (!row.file && !isFlat && event.key === (isOpen ? "ArrowLeft" : "ArrowRight")) activate(row);
    else if (event.key === "ArrowLeft") moveTo(row.parent ?? current);
    else if (event.key === "ArrowRight" && !row.file) moveTo(current + 1);
    else return;
    event.preventDefault();
  }

  if (rows.error) return <Failed error={rows.error} retry={rows.refetch} />;
  if (data?.total === 0)
    return (
      <Empty
        icon={FileSearch}
        title={t(`library.none.${query ? "found" : (only ?? "found")}`)}
        advice={t("library.none.advice")}
      />
    );
  // A row that has no folder above it may need one in its name.
  const nameAtTop = namer(data?.rows.filter(({ depth }) => !depth) ?? []);
  const items = list.getVirtualItems().filter(({ index }) => rowAt(index));
  return (
    <div
      ref={scroller}
      className="scroll tree"
      role="tree"
      aria-label={t("nav.library")}
      aria-busy={!data}
      aria-activedescendant={items.some(({ index }) => index === current) ? `row-${current}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div style={{ position: "relative", height: list.getTotalSize() }}>
        {items.map(({ index, start, size }) => {
          const row = rowAt(index)!;
          return (
            <div
              key={row.path}
              id={`row-${index}`}
              className="row tree-row"
              role="treeitem"
              aria-level={row.depth + 1}
              aria-selected={index === current}
              aria-expanded={row.file ? undefined : open.includes(row.path)}
              style={{ top: start, height: size, paddingLeft: 8 + 18 * row.depth }}
              onPointerMove={() => setPointed(index)}
              onPointerDown={() => setCurrent(index)}
              onClick={({ target, currentTarget }) =>
                currentTarget.contains(target as Node) &&
                !(target as Element).closest("button") &&
                activate(row)
              }
            >
              <Row
                row={row}
                name={row.depth ? row.name : nameAtTop(row.path)}
                isRoot={roots.includes(row.path)}
                isCurrent={index === current}
                isPointed={index === pointed}
                showsReason={!!only}
              />
            </div>
          );
        })}
      </div>
    </div>
  );
}
