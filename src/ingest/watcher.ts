import { basename, dirname } from "node:path";
import { isWithin, outermost } from "../base/paths.js";
import type { SettingsFile } from "../settings/settings-file.js";
import type { Store } from "../store/store.js";
import { FolderEvents } from "./folder-events.js";
import { IGNORE_FILES } from "./ignore-rules.js";
import type { Indexer, SyncOptions } from "./indexer.js";

/** Long enough for an editor's several writes, and both halves of a rename, to arrive together. */
const SETTLE_MS = 150;
const LOOK_AROUND_MS = 1000;
const RETRY_MS = 15_000;
/** A network drive says nothing of what other machines change on it. */
const RESCAN_MS = 10 * 60_000;

interface Parts {
  store: Store;
  settings: SettingsFile;
  indexer: Indexer;
  /** Starts a sync in the background. */
  sync: (options?: SyncOptions) => void;
  /** Called when another process has changed the library or its settings. */
  onOutsideChange: () => void;
}

/** Keeps the library in step with its folders, and with other processes, for as long as the app runs. */
export class Watcher {
  private readonly events = new FolderEvents((path) => this.note(path));
  private readonly changed = new Set<string>();
  private readonly timers: NodeJS.Timeout[];
  private settling?: NodeJS.Timeout;
  private sources: Set<string>;
  private seen: { library: number; settings: string };
  /** Another process may have been killed with work left. */
  private othersHaveWritten = false;

  constructor(private readonly parts: Parts) {
    const whenIdle = (work: () => void) => () => void (parts.indexer.busy || work());
    this.timers = [
      setInterval(() => this.lookAround(), LOOK_AROUND_MS),
      setInterval(
        whenIdle(() => this.retry()),
        RETRY_MS,
      ),
      setInterval(whenIdle(parts.sync), RESCAN_MS),
    ];
    this.sources = this.currentSources();
    this.seen = this.versions();
    parts.indexer.follow = this.events.follow;
    parts.sync();
  }

  /** Follows the list of sources, and returns those that are new. They are watched once a sync has scanned them. */
  updateSources(): string[] {
    const [before, now] = [this.sources, (this.sources = this.currentSources())];
    const { sources } = this.parts.store;
    if ([...before].some((path) => !now.has(path))) this.events.drop((path) => !sources.nearest(path));
    return [...now].filter((path) => !before.has(path));
  }

  /** Catches up with changes to the settings, and with what other processes have done to the library. */
  lookAround(): void {
    const [before, now] = [this.seen, (this.seen = this.versions())];
    const [written, configured] = [now.library !== before.library, now.settings !== before.settings];
    if (!written && !configured) return;
    this.othersHaveWritten ||= written;
    this.parts.onOutsideChange();
    const added = this.updateSources();
    // A sync of no paths still cuts and embeds the passages as the settings now say.
    if (added.length || configured) this.parts.sync({ paths: added });
  }

  close(): void {
    [...this.timers, this.settling].forEach(clearTimeout);
    this.parts.indexer.follow = undefined;
    this.events.drop(() => true);
  }

  private currentSources(): Set<string> {
    const all = this.parts.store.sources.all();
    return new Set(all.filter(({ kind }) => kind !== "excluded").map(({ path }) => path));
  }

  private versions(): Watcher["seen"] {
    return { library: this.parts.store.db.outsideVersion, settings: this.parts.settings.version };
  }

  /** Tries again whatever was unavailable, interrupted or impossible to watch. */
  private retry(): void {
    const { store, indexer, sync } = this.parts;
    const paths = outermost([...this.events.takeRefused(), ...store.files.unsettledPaths()]);
    if (paths.length || this.othersHaveWritten || indexer.vectorizer.notices.length) sync({ paths });
    this.othersHaveWritten = false;
  }

  private note(path: string): void {
    if (isWithin(path, this.parts.store.folder)) return;
    // An ignore file or an iCloud stub affects its folder.
    this.changed.add(
      IGNORE_FILES.includes(basename(path)) || path.endsWith(".icloud") ? dirname(path) : path,
    );
    this.settling ??= setTimeout(() => {
      const paths = outermost([...this.changed]);
      this.changed.clear();
      this.settling = undefined;
      paths.forEach((path) => this.events.dropIfGone(path));
      this.parts.sync({ paths, urgent: true });
    }, SETTLE_MS);
  }
}
