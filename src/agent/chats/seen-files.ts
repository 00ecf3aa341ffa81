import { statSync } from "node:fs";
import { isWithin, onDisk } from "../../base/paths.js";
import type { Store } from "../../store/store.js";
import type { Citation } from "../answer.js";

/** A file that a turn or a piece of research saw. It is not `used` if it was only a candidate. */
export interface Sighting {
  id: string;
  path: string;
  used: number;
}

export interface Sightings {
  sightings: Sighting[];
  /** Whether a path is one of those asked about, under any name that it has had. */
  isMeant: (path: string) => boolean;
}

/** The files that each turn, or each piece of research, has seen, with the hash that they had then. */
export class SeenFiles {
  private readonly table: string;
  private readonly owner: string;

  constructor(
    private readonly store: Store,
    by: "turn" | "research",
  ) {
    [this.table, this.owner] = [`${by}Files`, `${by}Id`];
  }

  /** `files` says for each path whether its words were used. */
  add(id: string, files: Map<string, boolean>): void {
    const sql = `INSERT INTO ${this.table} VALUES (?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET hash = iif(used, hash, excluded.hash), used = max(used, excluded.used)`;
    for (const [path, used] of files) this.store.db.run(sql, id, path, this.hashOf(path), Number(used));
  }

  /** Call before files leave the library: it notes which of them were seen under an earlier name. */
  find(folders: string[]): Sightings {
    const { table, owner, store } = this;
    store.db.run(
      `INSERT OR IGNORE INTO ${table} SELECT ${owner}, files.path, hash, used
         FROM ${table} JOIN contents USING (hash) JOIN files ON contentId = contents.id`,
    );
    const rows = store.db.all<Sighting & { hash: string }>(
      `SELECT ${owner} AS id, path, hex(hash) AS hash, used FROM ${table}`,
    );
    const isInside = (path: string) => folders.some((folder) => isWithin(path, folder));
    const hashes = new Set(rows.filter(({ path, hash }) => hash && isInside(path)).map(({ hash }) => hash));
    const sightings = rows.filter(({ path, hash }) => isInside(path) || hashes.has(hash));
    const paths = new Set(sightings.map(({ path }) => path));
    return { sightings, isMeant: (path) => paths.has(path) || isInside(path) };
  }

  forget(sightings: Sighting[]): void {
    const sql = `DELETE FROM ${this.table} WHERE ${this.owner} = ? AND path = ?`;
    for (const { id, path } of sightings) this.store.db.run(sql, id, path);
  }

  /** Says what has happened to a citation's file since. One that was only moved is followed. */
  checked(id: string, citation: Citation): Citation {
    const { db, files, contents } = this.store;
    const sql = `SELECT hash FROM ${this.table} WHERE ${this.owner} = ? AND path = ?`;
    const [hash] = db.column<Uint8Array | null>(sql, id, citation.path);
    const content = hash ? contents.find(hash) : undefined;
    const file = files.get(citation.path) ?? (content && files.get(files.pathsOf(content.id)[0] ?? ""));
    if (!file?.contentId) return { ...citation, changed: "removed" };
    const disk = statOrNothing(file.path);
    if (!disk && file.status === "indexed") return { ...citation, changed: "removed" };
    const isUnread = disk && (disk.size !== file.size || Math.abs(disk.mtimeMs - (file.modified ?? 0)) > 1);
    const isSame = file.contentId === content?.id && file.status !== "stale" && !isUnread;
    return { ...citation, path: file.path, ...(!isSame && { changed: "edited" }) };
  }

  private hashOf(path: string): Uint8Array | null {
    const contentId = this.store.files.get(path)?.contentId;
    return contentId ? this.store.contents.get(contentId)!.hash : null;
  }
}

function statOrNothing(path: string) {
  try {
    return statSync(onDisk(path));
  } catch {
    return undefined;
  }
}
