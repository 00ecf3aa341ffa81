import { t } from "i18next";
import { useMemo } from "react";
import type { Part } from "#core/documents/parts.js";
import type { Source } from "../app/state.js";
import { dotted, placeOf } from "../common/format.js";
import { Marked } from "../common/marked.js";
import { Loaded } from "../common/states.js";
import { VirtualList } from "../common/virtual-list.js";
import { useCall } from "../core/client.js";
import { WhyNot } from "../traces/why-not.js";
import { locateAcross } from "./locate.js";

type Piece = Omit<Source, "path"> & { text: string };

/** The quotation's spans in each piece at its place, and the piece to scroll to. */
function useHighlights(pieces: Piece[], source: Source) {
  return useMemo(() => {
    const isThere = (piece: Piece) =>
      (["page", "slide", "sheet"] as const).every((key) => !source[key] || piece[key] === source[key]);
    const first = Math.max(0, pieces.findIndex(isThere));
    const there = source.quote ? pieces.slice(first, pieces.findLastIndex(isThere) + 1) : [];
    const spans = locateAcross(
      source.quote ?? "",
      there.map(({ text }) => text),
      "\n",
    );
    // A table's passage starts with its header, which lies far above its rows.
    const lastRun = spans.findLastIndex((found, i) => found.length && !spans[i - 1]?.length);
    const found = source.rows ? lastRun : spans.findIndex((found) => found.length);
    return { spansOf: (index: number) => spans[index - first] ?? [], target: first + Math.max(0, found) };
  }, [pieces, source]);
}

export function TextView({ source }: { source: Source }) {
  const query = useCall("show", { path: source.path });
  return <Loaded query={query}>{({ parts }) => <Lines parts={parts} source={source} />}</Loaded>;
}

function Lines({ parts, source }: { parts: Part[]; source: Source }) {
  const lines = useMemo(
    () =>
      parts.flatMap((part) =>
        part.text.split("\n").map((text, i) => ({ ...part, text, opensPart: i === 0 })),
      ),
    [parts],
  );
  const { spansOf, target } = useHighlights(lines, source);
  return (
    <VirtualList label={t("viewer.text")} count={lines.length} itemHeight={40} target={target}>
      {(index) => {
        const line = lines[index]!;
        return (
          <>
            {line.opensPart && <p className="faint part-label">{placeOf(line)}</p>}
            <p className="verbatim line" dir="auto">
              <Marked text={line.text} spans={spansOf(index)} />
            </p>
          </>
        );
      }}
    </VirtualList>
  );
}

export function ChunksView({ source }: { source: Source }) {
  const query = useCall("passages", { path: source.path });
  return <Loaded query={query}>{({ passages }) => <Chunks chunks={passages} source={source} />}</Loaded>;
}

function Chunks({ chunks, source }: { chunks: (Piece & { id: number })[]; source: Source }) {
  const { spansOf, target } = useHighlights(chunks, source);
  return (
    <VirtualList label={t("viewer.chunks")} count={chunks.length} itemHeight={160} target={target}>
      {(index) => {
        const chunk = chunks[index]!;
        return (
          <article className="passage chunk">
            <div className="row">
              <span className="faint clip grow">
                {dotted(`${index + 1} / ${chunks.length}`, placeOf(chunk))}
              </span>
              <WhyNot passageId={chunk.id} />
            </div>
            <p className="verbatim passage-text" dir="auto">
              <Marked text={chunk.text} spans={spansOf(index)} />
            </p>
          </article>
        );
      }}
    </VirtualList>
  );
}
