import { isUtf8 } from "node:buffer";
import { realpathSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";

/** What every path inside `folder` starts with. */
export const insidePrefix = (folder: string): string => (folder.endsWith(sep) ? folder : folder + sep);

/** True for the folder itself, too. */
export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(insidePrefix(folder));

/** The path itself, then each folder above it. */
export function ancestry(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...ancestry(dirname(path))];
}

/** Those of the paths that are not inside another of them. */
export function outermost(paths: string[]): string[] {
  const all = new Set(paths);
  return [...all].filter((path) => !ancestry(path).some((above) => above !== path && all.has(above)));
}

/** Gives a file's name, with as many of its folders as tell it from the others: "2023/report.pdf". */
export function namesAmong(paths: string[]): (path: string) => string {
  const endingsOf = (path: string) => path.split(sep).map((_, i, parts) => parts.slice(-1 - i).join(sep));
  const counts = new Map<string, number>();
  for (const ending of [...new Set(paths)].flatMap(endingsOf))
    counts.set(ending, (counts.get(ending) ?? 0) + 1);
  return (path) => endingsOf(path).find((ending) => counts.get(ending) === 1) ?? path;
}

/** The one name that a file has however it is reached, even once it has gone. */
export function canonicalPath(given: string): string {
  const path = resolve(given);
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(canonicalPath(dirname(path)), basename(path));
  }
}

// A Linux file name need not be UTF-8 (a zip made on Chinese Windows unpacks to such names).
// Its high bytes are kept as private-use characters, so that it stays distinct and can be opened.
const RAW_BYTE_BASE = 0x10fe00;
const RAW_BYTE = /([\u{10fe80}-\u{10feff}])/u;

export function nameFromDisk(name: Buffer): string {
  if (isUtf8(name)) return name.toString();
  return String.fromCodePoint(...Array.from(name, (byte) => (byte < 0x80 ? byte : RAW_BYTE_BASE + byte)));
}

/** What to hand to `fs` for a path made with `nameFromDisk`. */
export function onDisk(path: string): string | Buffer {
  if (!RAW_BYTE.test(path)) return path;
  const piece = (text: string, i: number) =>
    i % 2 ? Buffer.of(text.codePointAt(0)! - RAW_BYTE_BASE) : Buffer.from(text);
  return Buffer.concat(path.split(RAW_BYTE).map(piece));
}
