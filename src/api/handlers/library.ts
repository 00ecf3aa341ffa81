import * as z from "zod";
import { canonicalPath } from "../../base/paths.js";
import { partsOf } from "../../documents/parts.js";
import { listedPath, remember } from "../../ingest/membership.js";
import { textOf } from "../../store/passage.js";
import { contentIdOf, storedDocument } from "../../store/stored-document.js";
import { handler } from "../handler.js";
import { quotationsOf } from "../quotations.js";

const givenPath = z.string().min(1, "a path cannot be empty");
const path = givenPath.transform(canonicalPath);
const paths = z.array(path).min(1);
const password = z.string().optional();

export const libraryHandlers = {
  /** Remembers folders or files, and returns when they are indexed. A file named here is retried, or downloaded. */
  add: handler(z.object({ paths, password }), async ({ paths, password }, core) => {
    remember(core.store, paths);
    core.watcher?.updateSources();
    return core.indexer.sync({ paths, named: paths, password });
  }),

  /** Brings the library, or these parts of it, up to date. */
  sync: handler(
    z.object({ paths: paths.optional(), password, retry: z.boolean().optional() }),
    (options, core) => core.indexer.sync(options),
  ),

  /** Takes folders or files out of the library. The files themselves are untouched. */
  remove: handler(z.object({ paths: z.array(givenPath).min(1) }), async (input, core) => {
    const paths = input.paths.map((path) => listedPath(core.store, path));
    /** Chats, research and traces are the user's own: offer `clearQuotations` for these. */
    const quoted = quotationsOf(core, paths);
    const removed = await core.indexer.remove(paths);
    core.watcher?.updateSources();
    return { files: removed.map((path) => ({ path, status: "removed" as const })), quoted };
  }),

  list: handler(z.object({ in: path.optional() }), (input, { store }) => ({
    sources: store.sources.all().map(({ path, kind }) => ({ path, kind })),
    files: store.files.list(input.in),
  })),

  /** A file's text as it was read. */
  show: handler(z.object({ path }), ({ path }, { store }) => {
    const document = storedDocument(store, path);
    return { title: document.title, author: document.author, date: document.date, parts: partsOf(document) };
  }),

  /** A file's passages, in order. */
  passages: handler(z.object({ path }), ({ path }, { store }) => ({
    passages: store.contents
      .passagesOf(contentIdOf(store, path))
      .map((passage) => ({ id: passage.id, ...passage.place, text: textOf(passage) })),
  })),

  /** While indexing is paused, `add` and `sync` reject as `cancelled`. What they remembered is read on resuming. */
  setPaused: handler(z.object({ paused: z.boolean() }), ({ paused }, core) => {
    if (paused) core.indexer.pause();
    else {
      core.indexer.resume();
      core.syncInBackground();
    }
    return { paused };
  }),
};
