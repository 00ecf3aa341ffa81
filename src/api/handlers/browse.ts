import { readFile } from "node:fs/promises";
import * as z from "zod";
import { LecternError, messageOf } from "../../base/errors.js";
import { canonicalPath, onDisk } from "../../base/paths.js";
import { startWorker } from "../../base/processes/worker.js";
import type * as WordBoxes from "../../documents/ocr/word-boxes.js";
import type { Store } from "../../store/store.js";
import { contentIdOf } from "../../store/stored-document.js";
import { fileTree, overviewOf } from "../file-tree.js";
import { handler } from "../handler.js";

const OCR_TIMEOUT_MS = 120_000;

const file = z.object({ path: z.string().min(1).transform(canonicalPath) });

/** What a window needs to show a library of any size without being sent all of it. */
export const browseHandlers = {
  /** The added folders and files, and how many files are in them. */
  overview: handler(z.object({}), (_, { store }) => overviewOf(store)),

  /** A stretch of the tree's rows, with the `open` folders unfolded. With `query` or `only`, of a flat list. */
  tree: handler(
    z.object({
      open: z.array(z.string()).default([]),
      query: z.string().default(""),
      only: z.enum(["searchable", "problems", "ignored"]).optional(),
      offset: z.int().min(0).default(0),
      limit: z.int().min(1).max(1000).default(100),
    }),
    ({ offset, limit, ...view }, { store }) => fileTree(store).rows(view, offset, limit),
  ),

  /** The file itself, as it is now. */
  fileBytes: handler(file, ({ path }, { store }) => bytesOf(store, path)),

  /** Where each word lies on a scanned page. It takes a few seconds, since the page is recognised again. */
  wordBoxes: handler(
    file.extend({ page: z.int().min(1), password: z.string().optional() }),
    async ({ path, page, password }, { store, host }) => {
      const bytes = await bytesOf(store, path);
      const worker = startWorker<typeof WordBoxes>(host, "documents/ocr/word-boxes");
      const timer = setTimeout(() => void worker.stop(), OCR_TIMEOUT_MS);
      try {
        return await worker.remote.readWordBoxes(bytes, page, password);
      } finally {
        clearTimeout(timer);
        await worker.stop();
      }
    },
  ),
};

/** Only a file whose text is in the library can be had. */
async function bytesOf(store: Store, path: string): Promise<Uint8Array> {
  contentIdOf(store, path);
  return readFile(onDisk(path)).catch((error: unknown) => {
    throw new LecternError(
      "unavailable",
      `The file cannot be opened (${messageOf(error)}). Check that its drive is plugged in.`,
    );
  });
}
