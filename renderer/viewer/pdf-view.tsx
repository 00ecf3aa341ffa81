import { NumberInput } from "@mantine/core";
import { useDebouncedValue, useElementSize } from "@mantine/hooks";
import { t } from "i18next";
import { ChevronLeft, ChevronRight, ZoomIn, ZoomOut } from "lucide-react";
import type { PDFDocumentProxy } from "pdfjs-dist";
import { useEffect, useMemo, useRef, useState } from "react";
import type { Source } from "../app/state.js";
import { IconButton } from "../common/icon-button.js";
import { Failed, Loading } from "../common/states.js";
import { notifyError } from "../core/client.js";
import { drawPage, type DrawnPage, openPdf } from "./pdf.js";
import { Highlights, ScanHighlights } from "./picture.js";

const ZOOM = { min: 1, max: 4, step: 0.5 };

export default function PdfView({ source }: { source: Source }) {
  const [opened, setOpened] = useState<PDFDocumentProxy | Error>();
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    const closing = new AbortController();
    openPdf(source.path, closing.signal).then(
      setOpened,
      (error: Error) => closing.signal.aborted || setOpened(error),
    );
    return () => closing.abort();
  }, [source.path, attempt]);
  if (opened instanceof Error) return <Failed error={opened} retry={() => setAttempt(attempt + 1)} />;
  return opened ? <Pages key={`${source.page} ${source.quote}`} pdf={opened} source={source} /> : <Loading />;
}

function Pages({ pdf, source }: { pdf: PDFDocumentProxy; source: Source }) {
  const within = (page: number) => Math.max(1, Math.min(pdf.numPages, page));
  const [page, setPage] = useState(within(source.page ?? 1));
  const [zoom, setZoom] = useState(1);
  const { ref: desk, width: deskWidth } = useElementSize<HTMLDivElement>();
  const [width] = useDebouncedValue(Math.floor(deskWidth * zoom), 100, { leading: true });
  const paper = useRef<HTMLDivElement>(null);
  const [drawn, setDrawn] = useState<DrawnPage>();

  useEffect(() => {
    if (!width) return;
    const leaving = new AbortController();
    drawPage({ pdf, page, width, into: paper.current!, signal: leaving.signal }).then(
      setDrawn,
      (error) => leaving.signal.aborted || notifyError(error),
    );
    return () => leaving.abort();
  }, [pdf, page, width]);

  const quote = drawn?.page === (source.page ?? 1) ? source.quote : undefined;
  const boxes = useMemo(() => (quote ? drawn!.boxesOf(quote) : []), [drawn, quote]);
  return (
    <>
      <div className="scroll desk" role="group" aria-label={t("place.page", { page })} tabIndex={0}>
        <div ref={desk} />
        <div className="sheet" style={{ width }}>
          <div ref={paper} />
          {quote &&
            (boxes.length ? (
              <Highlights boxes={boxes} />
            ) : (
              <ScanHighlights path={source.path} page={drawn!.page} quote={quote} />
            ))}
        </div>
      </div>
      <div className="row pager">
        <IconButton
          icon={ChevronLeft}
          label={t("viewer.previous")}
          disabled={page === 1}
          onClick={() => setPage(page - 1)}
        />
        <NumberInput
          size="xs"
          w={56}
          hideControls
          allowDecimal={false}
          aria-label={t("viewer.page")}
          value={page}
          onChange={(typed) => Number(typed) && setPage(within(Number(typed)))}
        />
        <span className="faint">/ {pdf.numPages}</span>
        <IconButton
          icon={ChevronRight}
          label={t("viewer.next")}
          disabled={page === pdf.numPages}
          onClick={() => setPage(page + 1)}
        />
        <span className="grow" />
        <IconButton
          icon={ZoomOut}
          label={t("viewer.zoomOut")}
          disabled={zoom === ZOOM.min}
          onClick={() => setZoom(zoom - ZOOM.step)}
        />
        <IconButton
          icon={ZoomIn}
          label={t("viewer.zoomIn")}
          disabled={zoom === ZOOM.max}
          onClick={() => setZoom(zoom + ZOOM.step)}
        />
      </div>
    </>
  );
}
