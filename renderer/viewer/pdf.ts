import { t } from "i18next";
import { getDocument, GlobalWorkerOptions, type PDFDocumentProxy, TextLayer } from "pdfjs-dist";
import workerUrl from "pdfjs-dist/build/pdf.worker.min.mjs?url";
import { call } from "../core/client.js";
import { askPassword, passwords } from "../library/actions.js";
import { locateAcross } from "./locate.js";
import type { Box } from "./picture.js";

GlobalWorkerOptions.workerSrc = workerUrl;

const dataUrl = (folder: string) => `${location.origin}/pdfjs/${folder}/`;

/** The document stays open until `closing` aborts. */
export async function openPdf(path: string, closing: AbortSignal): Promise<PDFDocumentProxy> {
  const data = await call("fileBytes", { path });
  closing.throwIfAborted();
  const loading = getDocument({
    data,
    password: passwords.get(path),
    cMapUrl: dataUrl("cmaps"),
    standardFontDataUrl: dataUrl("standard_fonts"),
    wasmUrl: dataUrl("wasm"),
    iccUrl: dataUrl("iccs"),
    useWorkerFetch: true,
    isEvalSupported: false,
  });
  closing.addEventListener("abort", () => void loading.destroy());
  loading.onPassword = async (give: (password: string | Error) => void) =>
    give((await askPassword(path)) ?? new Error(t("status.needs-password")));
  return loading.promise;
}

export interface DrawnPage {
  page: number;
  /** Empty where the page's own text does not hold the quotation, as on a scan. */
  boxesOf(quote: string): Box[];
}

interface Drawing {
  pdf: PDFDocumentProxy;
  page: number;
  width: number;
  into: HTMLElement;
  signal: AbortSignal;
}

/** Replaces what an element holds with a page, whose text can be selected. */
export async function drawPage({ pdf, page, width, into, signal }: Drawing): Promise<DrawnPage> {
  const proxy = await pdf.getPage(page);
  const viewport = proxy.getViewport({ scale: width / proxy.getViewport({ scale: 1 }).width });
  // Small print in a narrow panel is legible only when drawn finer than the screen.
  const fine = viewport.clone({ scale: viewport.scale * Math.max(2, devicePixelRatio) });
  const canvas = Object.assign(document.createElement("canvas"), { width: fine.width, height: fine.height });
  const container = Object.assign(document.createElement("div"), { className: "text-layer" });
  container.style.setProperty("--total-scale-factor", String(viewport.scale * viewport.userUnit));
  const text = new TextLayer({ textContentSource: proxy.streamTextContent(), container, viewport });
  await Promise.all([proxy.render({ canvas, viewport: fine }).promise, text.render()]);
  proxy.cleanup();
  signal.throwIfAborted();
  into.replaceChildren(canvas, container);

  function boxesOf(quote: string): Box[] {
    const frame = canvas.getBoundingClientRect();
    return locateAcross(quote, text.textContentItemsStr).flatMap((spans, i) =>
      spans.flatMap(([start, end]) => {
        const node = text.textDivs[i]?.firstChild;
        if (!(node instanceof Text)) return [];
        const range = new Range();
        range.setStart(node, Math.max(0, start));
        range.setEnd(node, Math.min(node.length, end));
        const { left, top, right, bottom } = range.getBoundingClientRect();
        const [x, y] = [
          (at: number) => (at - frame.left) / frame.width,
          (at: number) => (at - frame.top) / frame.height,
        ];
        return [{ left: x(left), top: y(top), right: x(right), bottom: y(bottom) }];
      }),
    );
  }
  return { page, boxesOf };
}
