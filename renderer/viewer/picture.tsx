// Highlights over a page that is shown as a picture.
import { Loader } from "@mantine/core";
import { t } from "i18next";
import { useEffect, useMemo, useRef } from "react";
import type { WordBox } from "#core/documents/ocr/word-boxes.js";
import type { Source } from "../app/state.js";
import { BlobImage } from "../common/blob-image.js";
import { nameOf } from "../common/paths.js";
import { Loaded } from "../common/states.js";
import { useCall } from "../core/client.js";
import { passwords } from "../library/actions.js";
import { locateAcross } from "./locate.js";

/** In fractions of the page. */
export type Box = Omit<WordBox, "text">;

export function Highlights({ boxes }: { boxes: Box[] }) {
  const layer = useRef<HTMLDivElement>(null);
  useEffect(
    () => void layer.current?.firstElementChild?.scrollIntoView({ block: "center", inline: "nearest" }),
    [boxes],
  );
  const percent = (share: number) => `${100 * share}%`;
  return (
    <div ref={layer} className="highlights">
      {boxes.map(({ left, top, right, bottom }, i) => (
        <mark
          key={i}
          style={{
            left: percent(left),
            top: percent(top),
            width: percent(right - left),
            height: percent(bottom - top),
          }}
        />
      ))}
    </div>
  );
}

/** For a page with no text of its own: the core recognises its words again, this time for their places. */
export function ScanHighlights({ path, page, quote }: { path: string; page: number; quote: string }) {
  const { data: words, error } = useCall("wordBoxes", { path, page, password: passwords.get(path) });
  const boxes = useMemo(() => {
    const spans = locateAcross(quote, words?.map(({ text }) => text) ?? []);
    return words?.filter((_, i) => spans[i]!.length);
  }, [words, quote]);
  if (boxes?.length) return <Highlights boxes={boxes} />;
  const isOver = boxes || error;
  return (
    <p className="row page-note" role="status">
      {!isOver && <Loader size={12} />}
      {t(isOver ? "viewer.notFound" : "viewer.finding")}
    </p>
  );
}

export function ImageView({ source: { path, quote } }: { source: Source }) {
  const query = useCall("fileBytes", { path });
  return (
    <Loaded query={query}>
      {(bytes) => (
        <div className="scroll desk" tabIndex={0}>
          <div className="sheet">
            <BlobImage data={bytes} alt={nameOf(path)} />
            {quote && <ScanHighlights path={path} page={1} quote={quote} />}
          </div>
        </div>
      )}
    </Loaded>
  );
}
