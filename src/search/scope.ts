import { extname } from "node:path";
import * as z from "zod";
import { LecternError } from "../base/errors.js";
import { canonicalPath } from "../base/paths.js";
import type { SearchableFile } from "../store/files.js";
import type { IdRanges } from "../store/id-ranges.js";
import type { Store } from "../store/store.js";

const day = z.iso.date("expected a date such as 2027-01-31");

/** A part of the library. An empty scope is all of it. */
export const scopeSchema = z.object({
  /** Folders or files. */
  in: z.union([z.string().min(1), z.array(z.string().min(1))]).optional(),
  /** File extensions, such as "pdf". */
  types: z.array(z.string().min(1)).optional(),
  /** Inclusive bounds on the document's own date or, where it has none, the file's. */
  after: day.optional(),
  before: day.optional(),
});

export type Scope = z.infer<typeof scopeSchema>;

export const isWholeLibrary = (scope: Scope): boolean =>
  ![scope.in ?? []].flat().length && !scope.types?.length && !scope.after && !scope.before;

/** What a scope holds. It is shared between searches, so change none of it. */
export interface Part {
  files: SearchableFile[];
  /** Of copies, the first stands for the rest. */
  byContent: Map<number, SearchableFile>;
  ranges: IdRanges;
}

/** A chat searches one scope many times, and listing a large one takes longer than searching it. */
const latest = new WeakMap<Store, { key: string; part: Part }>();

/** A path that the library does not know is an error, not an empty result. */
export function partInScope(store: Store, scope: Scope): Part {
  const folders = [scope.in ?? []].flat().map(canonicalPath);
  const key = JSON.stringify([store.files.revision, folders, scope.types, scope.after, scope.before]);
  if (latest.get(store)?.key !== key) {
    const files = listFiles(store, folders, scope);
    const byContent = new Map(files.toReversed().map((file) => [file.contentId, file]));
    latest.set(store, { key, part: { files, byContent, ranges: store.contents.passageRanges(files) } });
  }
  return latest.get(store)!.part;
}

/** The searchable files in a scope. */
export const filesInScope = (store: Store, scope: Scope): SearchableFile[] => [
  ...partInScope(store, scope).files,
];

function listFiles({ files }: Store, folders: string[], { types, after, before }: Scope): SearchableFile[] {
  const found = folders.flatMap((folder) => {
    const inside = files.searchable(folder);
    if (inside.length || files.hasWithin(folder)) return inside;
    throw new LecternError(
      "not-found",
      `${folder} is not in the library. Add it first, or see "lectern list".`,
    );
  });
  const extensions = types?.map((type) => `.${type.toLowerCase().replace(/^\./, "")}`);
  // Folders may overlap.
  const distinct = new Map(found.map((file) => [file.path, file])).values();
  return (folders.length ? [...distinct] : files.searchable()).filter(({ path, date, modified }) => {
    if (extensions?.length && !extensions.includes(extname(path).toLowerCase())) return false;
    if (!after && !before) return true;
    const dated = date ?? localDay(modified);
    return dated >= (after ?? dated) && dated <= (before ?? dated);
  });
}

function localDay(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
