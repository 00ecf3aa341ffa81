import { type Document, ReadError, type ReadOptions } from "../document.js";
import type { Page } from "../layout/fragment.js";
import { layOut } from "../layout/layout.js";
import type { Recognizer } from "../ocr/recognizer.js";
import { isoDay, realAuthor, realTitle } from "../structure/metadata.js";
import { withPdf } from "./open.js";
import { readPageText } from "./page-text.js";
import { isGarbled, isScan } from "./scans.js";

export function readPdf(bytes: Uint8Array, { password, ocr, onProgress }: ReadOptions): Promise<Document> {
  return withPdf(bytes, password, async (pdf) => {
    const info = (await pdf.getMetadata()).info as Record<string, unknown>;
    // The pages of these say only that another viewer is needed.
    if (info["IsCollectionPresent"] || (info["IsXFAPresent"] && !info["IsAcroFormPresent"]))
      throw new ReadError(
        "unsupported",
        "This PDF is a portfolio or an XFA form. Print it to an ordinary PDF.",
      );

    const pages: Page[] = [];
    let needsOcr = false;
    let recognizer: Recognizer | undefined;
    try {
      for (let number = 1; number <= pdf.numPages; number++) {
        const source = await pdf.getPage(number);
        const layer = await readPageText(source, info["IsAcroFormPresent"] === true);
        let page = isGarbled(layer) ? { number, fragments: [], turned: [] } : layer;
        // Looking for a scan decodes the page's pictures, so stop once the answer is known.
        if (!needsOcr && (page !== layer || (await isScan(source, page)))) {
          if (ocr) {
            recognizer ??= new (await import("../ocr/recognizer.js")).Recognizer(onProgress);
            page = await (await import("./page-ocr.js")).recognizePage(source, page, recognizer);
          } else needsOcr = true;
        }
        pages.push(page);
        source.cleanup();
        onProgress?.();
      }
    } finally {
      await recognizer?.close();
    }

    const { title, blocks } = layOut(pages);
    return {
      title: realTitle(info["Title"]) ?? title,
      author: realAuthor(info["Author"]),
      date: isoDay(info["CreationDate"]),
      blocks,
      ...(needsOcr && { needsOcr }),
    };
  });
}
