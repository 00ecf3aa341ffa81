import { lstatSync, type Stats } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { LecternError } from "../base/errors.js";
import { canonicalPath, isWithin, onDisk } from "../base/paths.js";
import { blankFile } from "../store/files.js";
import type { Store } from "../store/store.js";
import { describeFault, isMissing } from "./file-faults.js";
import { EXCLUDED } from "./scan.js";

/** Remembers folders and files, all or none. Paths are canonical. */
export function remember({ db, folder, files, sources }: Store, paths: string[]): void {
  db.transaction(() => {
    for (const path of paths) {
      if (isWithin(path, folder))
        throw new LecternError(
          "invalid",
          `${path} is part of Lectern's own library. Add the folder that holds your documents.`,
        );
      const stats = statsOf(path);
      if (stats instanceof Error) {
        // One that is known is on an unplugged drive, or has been deleted: the sync will tell.
        if (files.hasWithin(path)) continue;
        throw isMissing(stats)
          ? new LecternError(
              "not-found",
              `${path} does not exist. Check the spelling, and that its drive is plugged in.`,
            )
          : new LecternError("unavailable", `${path} cannot be added. ${describeFault(stats)}`);
      }
      if (stats.isDirectory()) sources.set(path, "folder");
      // A file that its folder has brought in already is only read again.
      else if ((files.get(path)?.status ?? "ignored") === "ignored" || sources.nearest(path)?.path === path)
        sources.set(path, "file");
    }
  });
}

/** Like `canonicalPath`, except that a link which the library lists means itself, and not what it points to. */
export function listedPath({ files }: Store, given: string): string {
  const path = resolve(given);
  const unfollowed = join(canonicalPath(dirname(path)), basename(path));
  return files.get(unfollowed) ? unfollowed : canonicalPath(path);
}

/** Takes folders and files out of the library, and returns the files that were in them. */
export async function forget(store: Store, paths: string[]): Promise<string[]> {
  const { db, files, sources } = store;
  for (const path of paths)
    if (!files.hasWithin(path) && !sources.all().some((source) => isWithin(source.path, path)))
      throw new LecternError("not-found", `${path} is not in the library. "lectern list" shows what is.`);

  const removed = new Set(paths.flatMap((path) => files.paths(path)));
  // With the sources gone first, no sync brings these back, and after a kill the next one finishes the job.
  const marked = db.transaction(() => {
    paths.forEach((path) => sources.deleteWithin(path));
    const toMark = paths.filter((path) => wouldReturn(store, path));
    toMark.forEach((path) => sources.set(path, "excluded"));
    return toMark;
  });
  await db.inSlices(removed, (path) => files.delete(path));
  for (const path of marked)
    files.save({ ...blankFile(path), status: "ignored", reason: EXCLUDED, settled: 1 });
  return [...removed];
}

/** True for a path inside an added folder that is there, or will be once its drive is back. */
function wouldReturn({ files, sources }: Store, path: string): boolean {
  if (sources.nearest(dirname(path))?.kind !== "folder") return false;
  return (
    !(statsOf(path) instanceof Error) || files.within(path).some(({ status }) => status === "unavailable")
  );
}

function statsOf(path: string): Stats | Error {
  try {
    return lstatSync(onDisk(path));
  } catch (error) {
    return error as Error;
  }
}
