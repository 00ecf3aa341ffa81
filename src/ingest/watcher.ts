import { existsSync, watch } from "node:fs";
import { basename, dirname } from "node:path";
import { serially } from "../base/async.js";
import { isWithin } from "../base/paths.js";
import type { Source } from "../store/sources.js";
import type { Store } from "../store/store.js";
import { IGNORE_FILES } from "./ignore-rules.js";
import type { Indexer, SyncOptions } from "./indexer.js";

/** Long enough for an editor's several writes, and both halves of a rename, to arrive together. */
const SETTLE_MS = 150;
const RECHECK_MS = 15_000;
/** Past this many changes at once, one scan of everything is cheaper. */
const MOST_PATHS = 500;
const BACKEND = ({ linux: "inotify", darwin: "fs-events", win32: "windows" } as const)[
  process.platform as string
];

/** Keeps the library in step with its folders for as long as the app runs. */
export class Watcher {
  /** How to stop watching each source. One that cannot be watched is rescanned at each recheck instead. */
  private readonly watching = new Map<string, () => Promise<void> | void>();
  private readonly changed = new Set<string>();
  private readonly recheck = setInterval(() => void this.refresh(), RECHECK_MS);
  private settling?: NodeJS.Timeout;
  private closed = false;

  constructor(
    private readonly store: Store,
    private readonly indexer: Indexer,
    private readonly sync: (options: SyncOptions) => void,
  ) {}

  /** Follows the list of sources, and tries again whatever was unavailable. */
  readonly refresh = serially(async () => {
    const sources = this.closed ? [] : this.store.sources.all().filter(({ kind }) => kind !== "excluded");
    for (const [path, stop] of this.watching)
      if (
        !sources.some((source) => source.path === path) ||
        !existsSync(path) ||
        this.store.files.get(path)?.status === "unavailable"
      ) {
        this.watching.delete(path);
        await Promise.resolve(stop()).catch(() => {});
      }
    if (this.closed) return;
    const unwatched = sources.filter(({ path }) => !this.watching.has(path));
    for (const source of unwatched)
      await this.watch(source).then(
        (stop) => this.watching.set(source.path, stop),
        () => {},
      );
    const idle = !this.indexer.busy;
    const due = [...unwatched.map(({ path }) => path), ...(idle ? this.store.files.unsettledPaths() : [])];
    if (due.length > MOST_PATHS) this.sync({});
    else if (due.length || (idle && this.indexer.vectorizer.notices.length)) this.sync({ paths: due });
  });

  async close(): Promise<void> {
    this.closed = true;
    clearInterval(this.recheck);
    clearTimeout(this.settling);
    await this.refresh();
  }

  private async watch({ path, kind }: Source): Promise<() => Promise<void> | void> {
    if (kind === "file") {
      // Editors save by replacing a file, so it is the folder that must be watched.
      const watcher = watch(dirname(path), (_, name) => name === basename(path) && this.note(path));
      watcher.on("error", () => this.note(path));
      return () => watcher.close();
    }
    const { subscribe } = await import("@parcel/watcher");
    const subscription = await subscribe(
      path,
      // An error means that events were lost.
      (error, events) =>
        (error ? [path] : events.map((event) => event.path)).forEach((changed) => this.note(changed)),
      { backend: BACKEND, ignore: ["**/node_modules/*", "**/.git/*"] },
    );
    return () => subscription.unsubscribe();
  }

  private note(path: string): void {
    if (this.closed || isWithin(path, this.store.folder)) return;
    this.changed.add(affectedBy(path));
    this.settling ??= setTimeout(() => {
      this.sync(this.changed.size > MOST_PATHS ? {} : { paths: [...this.changed], urgent: true });
      this.changed.clear();
      this.settling = undefined;
    }, SETTLE_MS);
  }
}

/** An ignore file or an iCloud stub affects its folder, and so does a name that did not survive decoding. */
function affectedBy(path: string): string {
  if (path.includes("\ufffd")) return affectedBy(dirname(path));
  return IGNORE_FILES.includes(basename(path)) || path.endsWith(".icloud") ? dirname(path) : path;
}
