import { LecternError } from "../base/errors.js";
import { fold } from "../base/text/words.js";

/** Some of a longer list. `next` is the `from` that goes on after it, counting from 1. */
export interface Part<Item> {
  items: Item[];
  total: number;
  next?: number;
}

/** Gives those of the items, from the first on, that one reply has room for. */
type Fit<Item> = (items: Item[]) => Item[];

function partOf<Item>(all: Item[], start: number, fit: Fit<Item>): Part<Item> {
  const items = fit(all.slice(start));
  const end = start + items.length;
  return { items, total: all.length, ...(end < all.length && { next: end + 1 }) };
}

/** Part of the files whose `lineOf` holds some text. */
export function listPart<File>(
  files: File[],
  { containing = "", from = 1 }: { containing?: string; from?: number },
  lineOf: (file: File) => string,
  fit: Fit<File>,
): Part<File> {
  const wanted = fold(containing);
  return partOf(
    files.filter((file) => fold(lineOf(file)).includes(wanted)),
    from - 1,
    fit,
  );
}

/** Part of a document, from a page or slide and from a passage, whichever comes later. */
export function documentPart<Passage extends { page?: number | null; slide?: number }>(
  passages: Passage[],
  { path, page = 1, from = 1 }: { path: string; page?: number; from?: number },
  fit: Fit<Passage>,
): Part<Passage> {
  const start = passages.findIndex(
    (passage, i) => i >= from - 1 && (passage.page ?? passage.slide ?? 1) >= page,
  );
  if (start < 0) throw new LecternError("not-found", `${path} ends before that.`);
  return partOf(passages, start, fit);
}
