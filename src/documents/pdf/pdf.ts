import type { Block, Document, ReadOptions } from "../document.js";
import { isoDay, realAuthor, realTitle } from "../structure/metadata.js";
import { plainBlocks } from "../text/plain.js";
import { withPdf } from "./open.js";

export function readPdf(bytes: Uint8Array, { password, onProgress }: ReadOptions): Promise<Document> {
  return withPdf(bytes, password, async (pdf) => {
    const blocks: Block[] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      const { items } = await page.getTextContent();
      const text = items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")).join("");
      for (const block of plainBlocks(text)) blocks.push({ ...block, page: number });
      page.cleanup();
      onProgress?.();
    }
    const info = (await pdf.getMetadata()).info as Record<string, unknown>;
    return {
      title: realTitle(info["Title"]),
      author: realAuthor(info["Author"]),
      date: isoDay(info["CreationDate"]),
      blocks,
    };
  });
}
