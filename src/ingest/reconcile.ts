import { statSync } from "node:fs";
import { dirname } from "node:path";
import { ancestry, onDisk } from "../base/paths.js";
import { blankFile, type FileRecord } from "../store/files.js";
import type { Store } from "../store/store.js";
import { UNPLUGGED } from "./file-faults.js";
import { deviceOf, type Follow, type Found, Scan } from "./scan.js";

export interface Plan {
  /** Recorded as waiting already. */
  toRead: FileRecord[];
  /** For `deleteGone`, once the others are read, so that a renamed file finds its old content. */
  gone: string[];
}

export interface Reconciling {
  /** Only these paths and what is inside them. The default is everything. */
  focus?: string[];
  /** Whether to read a file again although it has not changed, or to download it. */
  insists: (file: FileRecord) => boolean;
  follow?: Follow;
}

const ONLINE_ONLY = "It is stored in the cloud. Open it or add it by name to download it.";
/** The stamp of a file that a scan missed. A later scan that finds it again replaces this, and so saves it. */
const GONE = "gone";

/** Compares the disk with the record, writes down every change of state, and returns the work that is left. */
export async function reconcile(store: Store, { focus, insists, follow }: Reconciling): Promise<Plan> {
  const { db, files, sources } = store;
  const plan: Plan = { toRead: [], gone: [] };
  // Taken first: what another job records during the scan is newer than the scan, and not missing.
  const missing = new Set(focus?.flatMap((path) => files.paths(path)) ?? files.paths());
  const found = await new Scan(store, focus, follow).run();

  const blocked = new Map<string, string>();
  const liveDevices = new Set<number | null>();
  await db.inSlices(found, (entry) => {
    const before = files.get(entry.path);
    const after = nextState(before ?? blankFile(entry.path), entry, insists);
    missing.delete(entry.path);
    if (entry.kind === "unavailable") blocked.set(entry.path, entry.reason);
    if (entry.kind === "file" && before) liveDevices.add(before.device);
    if (!before || differ(before, after)) {
      // The user may have removed it during the scan.
      const source = sources.nearest(entry.path);
      if (!source || (source.kind === "excluded" && entry.kind !== "ignored")) return;
      files.save(after);
    }
    if (!after.settled && (after.status === "pending" || after.status === "stale")) plan.toRead.push(after);
  });

  /** Why a missing file may still exist, if there is a reason to think so. */
  const excuseFor = (file: FileRecord) => {
    if ((sources.nearest(file.path)?.kind ?? "excluded") === "excluded") return undefined;
    const folder = ancestry(file.path).find((path) => blocked.has(path));
    if (folder) return blocked.get(folder);
    return !liveDevices.has(file.device) && deviceHasLeft(file) ? UNPLUGGED : undefined;
  };
  await db.inSlices(missing, (path) => {
    const file = files.get(path);
    if (!file) return;
    const reason = excuseFor(file);
    if (!reason) plan.gone.push(path);
    else if (file.status === "ignored") return;
    const after = reason ? unavailable(file, reason) : { ...file, stamp: GONE, settled: 0 as const };
    if (differ(file, after)) files.save(after);
  });
  return plan;
}

export const deleteGone = ({ db, files }: Store, paths: string[]): Promise<void> =>
  db.inSlices(paths, (path) => {
    if (files.get(path)?.stamp === GONE) files.delete(path);
  });

/** It keeps what was read of it, and is tried again. */
export const unavailable = (file: FileRecord, reason: string): FileRecord => ({
  ...file,
  status: "unavailable",
  reason,
  settled: 0,
});

function nextState(file: FileRecord, entry: Found, insists: Reconciling["insists"]): FileRecord {
  if ("reason" in entry)
    return entry.kind === "ignored"
      ? { ...blankFile(file.path), status: "ignored", reason: entry.reason, settled: 1 }
      : unavailable(file, entry.reason);

  const seen = { ...file, ...entry.facts };
  const unchanged = entry.facts && file.settled && file.stamp === seen.stamp;
  if (unchanged && (file.status === "indexed" || !insists(file))) return seen;
  // A stub under another name cannot be opened, so it cannot be downloaded either.
  const inCloud: FileRecord = { ...seen, status: "online-only", reason: ONLINE_ONLY, settled: 0 };
  if (entry.kind === "online-only" && !(entry.facts && insists(inCloud))) return inCloud;
  return { ...seen, status: file.contentId ? "stale" : "pending", reason: null, settled: 0 };
}

const differ = (a: FileRecord, b: FileRecord) =>
  (Object.keys(b) as (keyof FileRecord)[]).some((key) => a[key] !== b[key]);

/** True when what remains of a missing file's path is on another drive than the file was. */
function deviceHasLeft({ path, device }: FileRecord): boolean {
  if (device === null) return false;
  for (const folder of ancestry(dirname(path)))
    try {
      return deviceOf(statSync(onDisk(folder))) !== device;
    } catch {
      // The folder above may remain.
    }
  return true;
}
