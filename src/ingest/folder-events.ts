import { existsSync, type FSWatcher, watch } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ancestry, isWithin, nameFromDisk, onDisk } from "../base/paths.js";
import type { Follow } from "./scan.js";

/** macOS and Windows watch a tree. Linux watches one folder, so each that a scan enters gets its own watch. */
const WATCHES_TREES = process.platform === "darwin" || process.platform === "win32";

/** The system's notices of changes in the folders that scans have entered. Ignored folders cost nothing. */
export class FolderEvents {
  private readonly watches = new Map<string, FSWatcher>();
  /** Those that are missing, or beyond the system's limit of watches. */
  private readonly refused = new Set<string>();

  constructor(private readonly onChange: (path: string) => void) {}

  /** Always starts afresh: the path may have become another folder, or another drive. */
  readonly follow: Follow = (path, kind) => {
    const above = ancestry(path).slice(1);
    if (WATCHES_TREES && above.some((folder) => this.watches.has(folder))) return;
    const old = this.watches.get(path);
    try {
      const watcher = this.watch(path, kind).on("error", () => this.refuse(path));
      this.watches.set(path, watcher);
      this.refused.delete(path);
      old?.close();
    } catch {
      this.refuse(path);
    }
  };

  /** The paths that must be scanned to see changes, since they cannot be watched. A scan tries each again. */
  takeRefused(): string[] {
    const paths = [...this.refused];
    this.refused.clear();
    return paths;
  }

  /** Frees the watches of a folder that has been deleted or renamed. */
  dropIfGone(path: string): void {
    if (this.watches.has(path) && !existsSync(onDisk(path)))
      this.drop((watched) => watched !== path && isWithin(watched, path));
  }

  drop(isUnwanted: (path: string) => boolean): void {
    for (const path of this.watches.keys()) if (isUnwanted(path)) this.stop(path);
  }

  private watch(path: string, kind: "folder" | "file"): FSWatcher {
    // Editors save by replacing a file, so it is its folder that must be watched.
    const folder = kind === "file" ? dirname(path) : path;
    const options = { recursive: WATCHES_TREES && kind === "folder", encoding: "buffer" } as const;
    return watch(onDisk(folder), options, (_, entry) => {
      const name = entry && nameFromDisk(entry);
      // With no name, events were lost. With the folder's own, it may have been moved or unmounted.
      const changed = !name || name === basename(folder) ? path : join(folder, name);
      if (isWithin(changed, path)) this.onChange(changed);
    });
  }

  private refuse(path: string): void {
    this.stop(path);
    this.refused.add(path);
  }

  private stop(path: string): void {
    this.watches.get(path)?.close();
    this.watches.delete(path);
  }
}
