import { statSync } from "node:fs";
import { dirname } from "node:path";
import { LecternError } from "../base/errors.js";
import { isWithin, onDisk } from "../base/paths.js";
import { type Source, sourceOf } from "../store/sources.js";
import type { Store } from "../store/store.js";
import { EXCLUDED } from "./scan.js";

/** Remembers folders and files, all or none. Paths are canonical. */
export function remember(store: Store, paths: string[]): void {
  store.db.transaction(() => {
    for (const path of paths) {
      if (isWithin(path, store.folder))
        throw new LecternError(
          "invalid",
          `${path} is part of Lectern's own library. Add the folder that holds your documents.`,
        );
      const stats = statSync(onDisk(path), { throwIfNoEntry: false });
      // One that is known but missing is on an unplugged drive, or has been deleted: the sync will tell.
      if (!stats && store.files.within(path).length) continue;
      if (!stats)
        throw new LecternError(
          "not-found",
          `${path} does not exist. Check the spelling, and that its drive is plugged in.`,
        );
      store.sources.set(path, stats.isDirectory() ? "folder" : "file");
    }
  });
}

/** Takes folders and files out of the library, all or none, and returns the files that were in them. */
export function forget(store: Store, paths: string[]): string[] {
  return store.db.transaction(() => {
    const sources = store.sources.all();
    for (const path of paths)
      if (!store.files.within(path).length && !sources.some((source) => isWithin(source.path, path)))
        throw new LecternError("not-found", `${path} is not in the library. "lectern list" shows what is.`);

    return paths.flatMap((path) => {
      const files = store.files.within(path);
      store.files.delete(files);
      store.sources.deleteWithin(path);
      // Inside an added folder it has to be marked, or the next sync would bring it back.
      if (isInAddedFolder(store.sources.all(), path) && statSync(onDisk(path), { throwIfNoEntry: false })) {
        store.sources.set(path, "excluded");
        store.files.save({
          path,
          status: "ignored",
          reason: EXCLUDED,
          stamp: null,
          settled: 1,
          device: null,
          size: null,
          modified: null,
          contentId: null,
        });
      }
      return files.map((file) => file.path);
    });
  });
}

const isInAddedFolder = (sources: Source[], path: string) =>
  sourceOf(sources, dirname(path))?.kind === "folder";
