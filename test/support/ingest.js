import { readdirSync, readFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { vi } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { nodeHost } from "../../src/base/processes/node-host.js";
import { Store } from "../../src/store/store.js";

export const LOCKED_PDF = readFileSync(packagePath("test/fixtures/ingest/locked.pdf"));
export const LOCKED_PDF_PASSWORD = "open-sesame";

/** Waits for a check to pass. The limit only ends a failing test; it measures nothing. */
export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 25 });

/** `{ "relative/path": status }` */
export const statusesOf = ({ files }, folder) =>
  Object.fromEntries(files.map(({ path, status }) => [relative(folder, path), status]));

/** The names of the files in which search finds this word. */
export async function filesWith(lectern, word) {
  const { passages } = await lectern.call("search", { query: word, topK: 50 });
  return [
    ...new Set(passages.filter(({ text }) => text.includes(word)).map(({ path }) => basename(path))),
  ].sort();
}

/** A host that parses with `scripted-reader.js`, and lists the names of the files that it was asked to parse. */
export function scriptedHost() {
  const parsed = [];
  const spawn = (module) => {
    if (!module.endsWith("read-worker.js")) return nodeHost.spawn(module);
    const child = nodeHost.spawn(packagePath("test/support/scripted-reader.js"));
    const post = (message) => {
      if (message.m === "read") parsed.push(basename(message.a[0]));
      child.post(message);
    };
    return { ...child, post };
  };
  return { ...nodeHost, spawn, parsed };
}

/** Sentences that no other seed gives, in paragraphs of a passage or so. */
export const prose = (seed, paragraphs = 1) =>
  Array.from({ length: paragraphs }, (_, p) =>
    Array.from(
      { length: 9 },
      (_, s) => `Entry ${seed} p${p} s${s} records the height of the river at dawn.`,
    ).join(" "),
  ).join("\n\n");

export function withStore(data, use) {
  const store = new Store(data);
  try {
    return use(store);
  } finally {
    store.db.close();
  }
}

/** Everything that a library holds, less the ids, which depend on its history. Throws if SQLite finds it damaged. */
export const snapshotOf = (data) =>
  withStore(data, ({ db }) => {
    const rows = (sql) => db.all(sql).map((row) => Object.values(row).join(" | "));
    const words = (index) => {
      db.run(`CREATE VIRTUAL TABLE temp.${index}Terms USING fts5vocab (main, ${index}, row)`);
      return rows(`SELECT * FROM ${index}Terms`);
    };
    const integrity = rows("PRAGMA integrity_check").join();
    if (integrity !== "ok") throw new Error(integrity);
    return {
      files: rows(`SELECT path, status, reason, settled, size, hex(hash) FROM files
        LEFT JOIN contents ON contents.id = contentId ORDER BY path`),
      passages: rows(`SELECT hex(contents.hash), place, context, head, body FROM contents
        LEFT JOIN passages ON contents.id = contentId ORDER BY contents.hash, passages.id`),
      vectors: rows("SELECT hex(hash), hex(vector) FROM vectors ORDER BY hash"),
      words: ["passageWords", "sectionWords", "nameWords"].map(words),
    };
  });

/** The library's files that hold these bytes. */
export const tracesOf = (data, bytes) =>
  readdirSync(data, { recursive: true, withFileTypes: true })
    // Closing a file drops this process's locks on it, and those files are empty.
    .filter((entry) => entry.isFile() && !/\.lock$|-shm$/.test(entry.name))
    .filter((entry) => readFileSync(join(entry.parentPath, entry.name)).includes(bytes))
    .map(({ name }) => name);

export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // In a container nothing may collect an orphan that has ended.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
