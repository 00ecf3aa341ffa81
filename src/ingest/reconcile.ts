import { statSync } from "node:fs";
import { dirname } from "node:path";
import { isWithin, onDisk } from "../base/paths.js";
import type { FileRecord } from "../store/files.js";
import { type Source, sourceOf } from "../store/sources.js";
import type { Store } from "../store/store.js";
import type { Found } from "./scan.js";

export interface Plan {
  /** Recorded as waiting already. */
  toRead: FileRecord[];
  /** Left in place until the others are read, so that a renamed file finds its old content. */
  gone: FileRecord[];
}

export interface Reconciling {
  source: Source;
  focus: string[];
  found: Found[];
  /** Whether to read a file again although it has not changed, or to download it. */
  insists: (file: FileRecord) => boolean;
}

const UNMOUNTED =
  "Its drive seems to be unplugged. Plug it in or, if the files are gone for good, remove it.";
const ONLINE_ONLY = "It is stored in the cloud. Open it or add it by name to download it.";

const blank = (path: string): FileRecord => ({
  path,
  status: "pending",
  reason: null,
  stamp: null,
  settled: 0,
  device: null,
  size: null,
  modified: null,
  contentId: null,
});

/** Compares a scan with the record, writes down every change of state, and returns the work that is left. */
export function reconcile(store: Store, { source, focus, found, insists }: Reconciling): Plan {
  // Read afresh: the user may have removed something during the scan.
  const sources = store.sources.all();
  const belongs = (path: string) => {
    const nearest = sourceOf(sources, path);
    return nearest?.path === source.path || (nearest?.kind === "excluded" && nearest.path === path);
  };
  const known = new Map(
    focus
      .flatMap((path) => store.files.within(path))
      .filter(({ path }) => belongs(path))
      .map((file) => [file.path, file]),
  );
  const present = found.filter(({ path }) => belongs(path));
  const toRead: FileRecord[] = [];
  const gone: FileRecord[] = [];
  const liveDevices = new Set<number | null>();
  const save = (before: FileRecord | undefined, after: FileRecord) => {
    if (!before || Object.entries(after).some(([key, value]) => before[key as keyof FileRecord] !== value))
      store.files.save(after);
  };

  store.db.transaction(() => {
    for (const entry of present) {
      const before = known.get(entry.path) ?? store.files.get(entry.path);
      known.delete(entry.path);
      const after = nextState(before ?? blank(entry.path), entry, insists);
      save(before, after);
      if (entry.kind === "file") liveDevices.add(before?.device ?? null);
      if (!after.settled && (after.status === "pending" || after.status === "stale")) toRead.push(after);
    }

    const blocked = present.filter((entry) => entry.kind === "unavailable");
    const isBareMountPoint = checkMountPoint(store, source, present.length > 0, focus);
    for (const file of known.values()) {
      const folder = blocked.find(({ path }) => isWithin(file.path, path));
      const unplugged = isBareMountPoint || (!liveDevices.has(file.device) && deviceHasLeft(file));
      const reason = folder?.kind === "unavailable" ? folder.reason : unplugged ? UNMOUNTED : undefined;
      if (reason && file.status !== "ignored")
        save(file, { ...file, status: "unavailable", reason, settled: 0 });
      else if (!reason) gone.push(file);
    }
  });
  return { toRead, gone };
}

function nextState(file: FileRecord, entry: Found, insists: Reconciling["insists"]): FileRecord {
  if (entry.kind === "placeholder")
    return { ...file, status: "online-only", reason: ONLINE_ONLY, settled: 0 };
  if (entry.kind !== "file")
    return entry.kind === "ignored"
      ? { ...blank(file.path), status: "ignored", reason: entry.reason, settled: 1 }
      : { ...file, status: "unavailable", reason: entry.reason, settled: 0 };

  const { size, mtimeMs, ctimeMs, dev } = entry.stats;
  // The change time catches an edit that kept the size and the modified time, and mended permissions.
  const seen = {
    ...file,
    stamp: `${size}:${mtimeMs}:${ctimeMs}`,
    device: dev % 2 ** 32,
    size,
    modified: Math.floor(mtimeMs),
  };
  if (entry.isPlaceholder && !insists(file))
    return { ...seen, status: "online-only", reason: ONLINE_ONLY, settled: 0 };
  if (file.settled && file.stamp === seen.stamp && !(file.status !== "indexed" && insists(file))) return seen;
  return { ...seen, status: file.contentId ? "stale" : "pending", reason: null, settled: 0 };
}

/** An empty folder that is not the one which held the files is where their drive used to be mounted. */
function checkMountPoint(store: Store, source: Source, holdsFiles: boolean, focus: string[]): boolean {
  const stats = source.kind === "folder" ? statOrNothing(source.path) : undefined;
  if (!stats) return false;
  const identity = `${stats.dev}:${stats.ino}`;
  if (holdsFiles) store.sources.setIdentity(source.path, identity);
  return (
    !holdsFiles && focus.includes(source.path) && source.identity !== null && source.identity !== identity
  );
}

/** True when what remains of a missing file's path is on another drive than the file was. */
function deviceHasLeft({ path, device }: FileRecord): boolean {
  for (let folder = dirname(path); device !== null; folder = dirname(folder)) {
    const stats = statOrNothing(folder);
    if (stats || folder === dirname(folder)) return !stats || stats.dev % 2 ** 32 !== device;
  }
  return false;
}

function statOrNothing(path: string) {
  try {
    return statSync(onDisk(path));
  } catch {
    return undefined;
  }
}
