import type { Stats } from "node:fs";
import { lstat, readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isWithin, nameFromDisk, onDisk } from "../base/paths.js";
import type { Source } from "../store/sources.js";
import { describeFault, isMissing } from "./file-faults.js";
import { IgnoreRules } from "./ignore-rules.js";

/** What is at a path now. A folder that is `ignored` or `unavailable` stands for everything in it. */
export type Found =
  | { path: string; kind: "file"; stats: Stats; isPlaceholder: boolean }
  | { path: string; kind: "placeholder" }
  | { path: string; kind: "ignored" | "unavailable"; reason: string };

export interface ScanOptions {
  /** Every source of the library. Those inside the scanned one are left to their own scans. */
  sources: Source[];
  libraryFolder: string;
  /** Only these paths are looked at, and what is inside them. */
  focus: string[];
}

export const EXCLUDED = "It was removed from the library. Add it to bring it back.";
const ICLOUD_STUB = /^\.(.+)\.icloud$/;
/** A smaller file can live in its folder's own record, and so take no blocks either. */
const LEAST_PLACEHOLDER_BYTES = 1024;

/** Lists a source's files without opening them, so that no cloud file is downloaded. */
export async function scan(source: Source, { sources, libraryFolder, focus }: ScanOptions): Promise<Found[]> {
  const found: Found[] = [];
  const otherSources = new Map(sources.map(({ path, kind }) => [path, kind]));

  async function visitFolder(folder: string, outer: IgnoreRules, focus: string[]): Promise<void> {
    const entries = await readdir(onDisk(folder), { withFileTypes: true, encoding: "buffer" });
    const names = entries.map((entry) => nameFromDisk(entry.name));
    const rules = await outer.enter(
      folder,
      names.filter((_, i) => entries[i]!.isFile()),
    );
    const whole = focus.some((path) => isWithin(folder, path));
    const visits = entries.map(async (entry, i) => {
      const stubOf = ICLOUD_STUB.exec(names[i]!)?.[1];
      const name = stubOf && !names.includes(stubOf) ? stubOf : names[i]!;
      const path = join(folder, name);
      const inner = whole ? [path] : focus.filter((focused) => isWithin(focused, path));
      if (!inner.length || (otherSources.has(path) && otherSources.get(path) !== "excluded")) return;
      const reason = otherSources.has(path)
        ? EXCLUDED
        : path === libraryFolder
          ? "It is Lectern's own library."
          : rules.reasonToIgnore(path, name, entry.isDirectory());
      if (reason) found.push({ path, kind: "ignored", reason });
      else if (name === stubOf) found.push({ path, kind: "placeholder" });
      else await visit(path, rules, inner).catch((error) => note(path, error));
    });
    await Promise.all(visits);
  }

  async function visit(path: string, rules: IgnoreRules, focus: string[]): Promise<void> {
    const stats = await lstat(onDisk(path));
    if (stats.isDirectory()) return visitFolder(path, rules, focus);
    // A cloud placeholder has a size but takes no room.
    const isPlaceholder = stats.size > LEAST_PLACEHOLDER_BYTES && stats.blocks === 0;
    if (stats.isFile()) found.push({ path, kind: "file", stats, isPlaceholder });
    // What a link points to is either indexed under its own name or outside the folder.
    else if (stats.isSymbolicLink())
      found.push({ path, kind: "ignored", reason: "It is a link, and links are not followed." });
    else found.push({ path, kind: "ignored", reason: "It is not an ordinary file." });
  }

  /** What vanished between listing and looking has simply been deleted. */
  function note(path: string, error: unknown): void {
    if (!isMissing(error)) found.push({ path, kind: "unavailable", reason: describeFault(error) });
  }

  const { path } = source;
  try {
    await (source.kind === "folder" ? visitFolder : visit)(path, new IgnoreRules(), focus);
  } catch (error) {
    // Something missing was deleted only if its surroundings are still there to show it.
    const surrounded =
      source.kind === "file" ||
      sources.some((other) => other.kind === "folder" && other !== source && isWithin(path, other.path));
    const deleted =
      isMissing(error) && surrounded && (await readdir(dirname(path)).catch(() => [])).length > 0;
    if (!deleted) found.push({ path, kind: "unavailable", reason: describeFault(error) });
  }
  return found;
}
