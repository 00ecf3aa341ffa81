import type { Document, ReadOptions } from "../document.js";
import type { Page } from "../layout/fragment.js";
import { layOut } from "../layout/layout.js";
import { fragmentsOf } from "./fragments.js";
import { picturesOf } from "./pictures.js";
import { Recognizer } from "./recognizer.js";

export async function readImage(bytes: Uint8Array, { onProgress }: ReadOptions): Promise<Document> {
  const recognizer = new Recognizer(onProgress);
  try {
    const pages: Page[] = [];
    for (const draw of picturesOf(bytes))
      pages.push({
        number: pages.length + 1,
        fragments: fragmentsOf(await recognizer.read(await draw())),
        turned: [],
      });
    const document = layOut(pages);
    // A single picture has no pages to cite.
    if (pages.length === 1) for (const block of document.blocks) delete block.page;
    return document;
  } finally {
    await recognizer.close();
  }
}
