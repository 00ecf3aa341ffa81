import { lstat, readdir, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { inParallel } from "../base/async.js";
import { ancestry, nameFromDisk, onDisk } from "../base/paths.js";
import type { FileRecord } from "../store/files.js";
import type { Source } from "../store/sources.js";
import type { Store } from "../store/store.js";
import { describeFault, isMissing, UNPLUGGED } from "./file-faults.js";
import { IgnoreRules } from "./ignore-rules.js";

type FileFacts = Pick<FileRecord, "stamp" | "device" | "size" | "modified">;

/** What is at a path now. A folder that is `ignored` or `unavailable` stands for everything in it. */
export type Found =
  | { path: string; kind: "file" | "online-only"; facts?: FileFacts }
  | { path: string; kind: "ignored" | "unavailable"; reason: string };

/** Told of each folder just before all of it is listed, and of each file that was added by itself. */
export type Follow = (path: string, kind: "folder" | "file") => void;

export const EXCLUDED = "It was removed from the library. Add it to bring it back.";
const ICLOUD_STUB = /^\.(.+)\.icloud$/;
/** A smaller file can live in its folder's own record, and so take no blocks either. */
const LEAST_PLACEHOLDER_BYTES = 1024;
const STAT_LANES = 16;

/** Windows numbers its drives beyond what SQLite and JavaScript both hold. */
export const deviceOf = ({ dev }: { dev: number }): number => dev % 2 ** 32;

/** Lists the library's files at and below `focus`, without opening them, so that no cloud file is downloaded. */
export class Scan {
  private readonly found: Found[] = [];
  private readonly sources: Map<string, Source>;
  private readonly focus: Set<string>;
  /** The focused paths and the folders that lead to them. */
  private readonly route: Set<string>;

  constructor(
    private readonly store: Store,
    focus: string[] | undefined,
    private readonly follow?: Follow,
  ) {
    this.sources = new Map(store.sources.all().map((source) => [source.path, source]));
    this.focus = new Set(focus ?? this.sources.keys());
    this.route = new Set([...this.focus].flatMap(ancestry));
  }

  async run(): Promise<Found[]> {
    for (const source of this.sources.values()) {
      const whole = ancestry(source.path).some((path) => this.focus.has(path));
      if (source.kind === "excluded" || !(whole || this.route.has(source.path))) continue;
      await this.visitSource(source, whole).catch(async (error: unknown) => {
        if (!isMissing(error) || !(await this.wasDeleted(source))) this.noteFault(source.path, error);
      });
    }
    return this.found;
  }

  private async visitSource({ path, kind, identity }: Source, whole: boolean): Promise<void> {
    if (kind === "file") {
      this.follow?.(path, "file");
      return this.visitFile(path);
    }
    const { dev, ino } = await stat(onDisk(path));
    const isEmpty = (await this.visitFolder(path, new IgnoreRules(), whole)) === 0;
    if (!isEmpty) this.store.sources.setIdentity(path, `${dev}:${ino}`);
    // An empty folder that is not the one which held the files is where their drive used to be mounted.
    else if (identity && identity !== `${dev}:${ino}`)
      this.found.push({ path, kind: "unavailable", reason: UNPLUGGED });
  }

  /** A missing source was deleted only if its surroundings are still there to show it. */
  private async wasDeleted({ path, kind }: Source): Promise<boolean> {
    const above = ancestry(dirname(path)).map((folder) => this.sources.get(folder)?.kind);
    // The scan of the folder around it says whether that is available.
    if (above.find(Boolean) === "folder") return true;
    return kind === "file" && (await readdir(onDisk(dirname(path))).catch(() => [])).length > 0;
  }

  /** Returns the number of its entries. */
  private async visitFolder(folder: string, outer: IgnoreRules, whole: boolean): Promise<number> {
    if (whole) this.follow?.(folder, "folder");
    const listing = await readdir(onDisk(folder), { withFileTypes: true, encoding: "buffer" });
    const entries = new Map(listing.map((entry) => [nameFromDisk(entry.name), entry]));
    const rules = await outer.enter(folder, (name) => entries.get(name)?.isFile() ?? false);
    const [files, folders]: [string[], string[]] = [[], []];
    for (const [listed, entry] of entries) {
      const stubOf = ICLOUD_STUB.exec(listed)?.[1];
      const name = stubOf && !entries.has(stubOf) ? stubOf : listed;
      const path = join(folder, name);
      const source = this.sources.get(path);
      // A source inside this one has a visit of its own.
      if (!(whole || this.route.has(path)) || (source && source.kind !== "excluded")) continue;
      const reason = source ? EXCLUDED : this.reasonToIgnore(rules, path, entry.isDirectory());
      if (reason) this.found.push({ path, kind: "ignored", reason });
      else if (name === stubOf) this.found.push({ path, kind: "online-only" });
      else (entry.isDirectory() ? folders : files).push(path);
    }
    // What vanishes between listing and looking has simply been deleted.
    const noteFaultOf = (path: string) => (error: unknown) => {
      if (!isMissing(error)) this.noteFault(path, error);
    };
    await inParallel(files, STAT_LANES, (path) => this.visitFile(path).catch(noteFaultOf(path)));
    for (const path of folders)
      await this.visitFolder(path, rules, whole || this.focus.has(path)).catch(noteFaultOf(path));
    return entries.size;
  }

  private reasonToIgnore(rules: IgnoreRules, path: string, isFolder: boolean): string | undefined {
    return path === this.store.folder ? "It is Lectern's own library." : rules.reasonToIgnore(path, isFolder);
  }

  private async visitFile(path: string): Promise<void> {
    const stats = await lstat(onDisk(path));
    if (!stats.isFile()) {
      // What a link points to is either indexed under its own name or outside the folder.
      const reason = stats.isSymbolicLink()
        ? "It is a link, and links are not followed."
        : "It is not an ordinary file.";
      return void this.found.push({ path, kind: "ignored", reason });
    }
    const { size, mtimeMs, ctimeMs, blocks } = stats;
    // The change time catches an edit that kept the size and the modified time, and mended permissions.
    const stamp = `${size}:${mtimeMs}:${ctimeMs}`;
    // A cloud placeholder has a size but takes no room.
    const kind = size > LEAST_PLACEHOLDER_BYTES && blocks === 0 ? "online-only" : "file";
    this.found.push({
      path,
      kind,
      facts: { stamp, device: deviceOf(stats), size, modified: Math.floor(mtimeMs) },
    });
  }

  private noteFault(path: string, error: unknown): void {
    this.found.push({ path, kind: "unavailable", reason: describeFault(error) });
  }
}
