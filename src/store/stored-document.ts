import { LecternError } from "../base/errors.js";
import { canonicalPath } from "../base/paths.js";
import type { Document } from "../documents/document.js";
import { unpackDocument } from "./packed-document.js";
import type { Store } from "./store.js";

/** The id of what search serves for a file. Throws an error that says why there is none. */
export function contentIdOf({ files }: Store, given: string): number {
  const path = canonicalPath(given);
  const file = files.get(path);
  if (file?.contentId) return file.contentId;
  if (file)
    throw new LecternError(
      "not-found",
      `${path} has not been read: it is ${file.status}. ${file.reason ?? ""}`.trim(),
    );
  throw new LecternError(
    "not-found",
    `${path} is not a file in the library. "lectern list" shows those that are.`,
  );
}

/** A file as it was last read. */
export const storedDocument = (store: Store, path: string): Document =>
  unpackDocument(store.contents.packedDocument(contentIdOf(store, path))!);
