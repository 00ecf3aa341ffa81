import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { LecternError } from "../base/errors.js";
import type { LabelledSet } from "../evaluation/labelled-set.js";
import { remember } from "../ingest/membership.js";
import type { Settings } from "../settings/settings.js";
import { tryLock } from "../store/lock.js";
import { Core } from "./core.js";

/** Gives a library that holds a set's documents, indexed with some settings changed. Each call replaces the last one's. */
export type IndexWith = (changes: Partial<Settings>) => Promise<Core>;

/** Runs `work` beside the user's library, which is only ever read. Whatever has to be indexed is indexed in a copy. */
export async function withScratchLibrary<T>(
  core: Core,
  set: LabelledSet,
  work: (indexWith: IndexWith) => Promise<T>,
): Promise<T> {
  const unlock = tryLock(join(core.store.folder, "evaluation.lock"));
  if (!unlock)
    throw new LecternError(
      "unavailable",
      "Another evaluation is running on this library. Wait for it to end.",
    );
  // Inside the library, where the documents' text already is. A killed run's copy goes with the next run.
  const folder = join(core.store.folder, "evaluation");
  const clear = () => rmSync(folder, { recursive: true, force: true });
  let scratch: Core | undefined;

  function open(): Core {
    const library = join(folder, "library");
    mkdirSync(library, { recursive: true });
    if (!set.documents) core.store.db.run("VACUUM INTO ?", join(library, "library.sqlite"));
    const opened = new Core(library, core.host);
    if (set.documents) remember(opened.store, [set.documents(folder)]);
    opened.events.subscribe(({ name, data }) => name === "activity" && core.events.emit(name, data));
    return opened;
  }

  try {
    clear();
    return await work(async (changes) => {
      if (!set.documents && !Object.keys(changes).length) return core;
      scratch ??= open();
      scratch.settings.update({ ...core.settings.current, ...changes, vectorIndex: "scan" });
      // A copy of the user's library is cut and embedded again from the text that it holds.
      const { notices } = await scratch.indexer.sync(set.documents ? {} : { paths: [] });
      if (notices[0]) throw new LecternError("unavailable", notices[0]);
      return scratch;
    });
  } finally {
    await scratch?.close();
    clear();
    unlock();
  }
}
