import { insidePrefix } from "../base/paths.js";
import type { Contents } from "./contents.js";
import type { Database } from "./database.js";
import type { Names } from "./names.js";

/** `stale`: the file has changed, and search still serves the version before. */
export type FileStatus =
  | "indexed"
  | "pending"
  | "stale"
  | "needs-password"
  | "unsupported"
  | "failed"
  | "ignored"
  | "unavailable"
  | "online-only";

/** A file, or a folder that was left out whole. */
export interface FileRecord {
  path: string;
  status: FileStatus;
  reason: string | null;
  /** Changes when the file does. */
  stamp: string | null;
  /** 1 when the version with this stamp needs no more reading. */
  settled: 0 | 1;
  device: number | null;
  size: number | null;
  /** Milliseconds since 1970. */
  modified: number | null;
  /** What search serves for it. */
  contentId: number | null;
}

export const blankFile = (path: string): FileRecord => ({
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

/** A file as lists show it. */
export interface FileEntry extends Pick<FileRecord, "path" | "status" | "size" | "modified"> {
  reason?: string;
  title?: string;
  author?: string;
  date?: string;
  passages: number;
}

/** SQL that holds for `path` at or below `?1`, given the values from `within`. It can use the index. */
const WITHIN = "(path = ?1 OR (path >= ?2 AND path < ?3))";

function within(folder: string): [string, string, string] {
  const prefix = insidePrefix(folder);
  return [
    folder,
    prefix,
    prefix.slice(0, -1) + String.fromCharCode(prefix.charCodeAt(prefix.length - 1) + 1),
  ];
}

const ENTRIES = `SELECT path, status, reason, size, modified, title, author, date, ifnull(passageCount, 0) AS passages
  FROM files LEFT JOIN contents ON contents.id = contentId`;

const withoutNulls = ({ reason, title, author, date, ...entry }: FileEntry): FileEntry => ({
  ...entry,
  ...(reason && { reason }),
  ...(title && { title }),
  ...(author && { author }),
  ...(date && { date }),
});

/** Every path that the library knows, and its state. A content lives as long as some file points to it. */
export class Files {
  /** Told of each path that this process saves or deletes. */
  readonly listeners = new Set<(path: string) => void>();

  constructor(
    private readonly db: Database,
    private readonly contents: Contents,
    private readonly names: Names,
  ) {}

  get(path: string): FileRecord | undefined {
    return this.db.get("SELECT * FROM files WHERE path = ?", path);
  }

  within(folder: string): FileRecord[] {
    return this.db.all(`SELECT * FROM files WHERE ${WITHIN}`, ...within(folder));
  }

  hasWithin(folder: string): boolean {
    return this.db.get(`SELECT 1 FROM files WHERE ${WITHIN}`, ...within(folder)) !== undefined;
  }

  /** Every path, or those at or below `folder`. */
  paths(folder?: string): string[] {
    const sql = "SELECT path FROM files";
    return folder ? this.db.column(`${sql} WHERE ${WITHIN}`, ...within(folder)) : this.db.column(sql);
  }

  /** Those whose reading was put off or interrupted. */
  unsettledPaths(): string[] {
    return this.db.column("SELECT path FROM files WHERE NOT settled AND status != 'online-only'");
  }

  list(folder?: string): FileEntry[] {
    const rows = folder
      ? this.db.all<FileEntry>(`${ENTRIES} WHERE ${WITHIN} ORDER BY path`, ...within(folder))
      : this.db.all<FileEntry>(`${ENTRIES} ORDER BY path`);
    return rows.map(withoutNulls);
  }

  entry(path: string): FileEntry | undefined {
    return this.db.all<FileEntry>(`${ENTRIES} WHERE path = ?`, path).map(withoutNulls)[0];
  }

  /** The files that search serves, at or below `folder` if one is given. */
  searchable(folder?: string): SearchableFile[] {
    const sql = `SELECT path, contentId, title, author, date, modified, language, passageCount
      FROM files JOIN contents ON contents.id = contentId`;
    return folder ? this.db.all(`${sql} WHERE ${WITHIN}`, ...within(folder)) : this.db.all(sql);
  }

  pathsOf(contentId: number): string[] {
    return this.db.column("SELECT path FROM files WHERE contentId = ? ORDER BY path", contentId);
  }

  countSearchable(): number {
    return this.db.number("SELECT sum(searchable) FROM fileTotals");
  }

  countByStatus(): { status: FileStatus; files: number }[] {
    return this.db.all("SELECT status, files FROM fileTotals WHERE files > 0");
  }

  /** Grows whenever any process changes a file's record or its content. */
  get revision(): number {
    return this.db.number("SELECT sum(changes) FROM fileTotals") + this.contents.countRewrites();
  }

  save({ path, status, reason, stamp, settled, device, size, modified, contentId }: FileRecord): void {
    this.db.transaction(() => {
      const old = this.get(path);
      const before = old?.contentId ?? null;
      this.db.run(
        `INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
           (status, reason, stamp, settled, device, size, modified, contentId) = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)`,
        path,
        status,
        reason,
        stamp,
        settled,
        device,
        size,
        modified,
        contentId,
      );
      for (const listener of this.listeners) listener(path);
      // OCR completes a content under the same id.
      if (before !== contentId || (contentId && settled && !old?.settled))
        this.updateNames(path, contentId, before);
      if (before && before !== contentId) this.contents.deleteUnused([before]);
    });
  }

  delete(path: string): void {
    this.db.transaction(() => {
      const [contentId] = this.db.column<number | null>(
        "DELETE FROM files WHERE path = ? RETURNING contentId",
        path,
      );
      for (const listener of this.listeners) listener(path);
      if (!contentId) return;
      this.updateNames(path, null, contentId);
      this.contents.deleteUnused([contentId]);
    });
  }

  private updateNames(path: string, contentId: number | null, before: number | null): void {
    if (before) {
      this.db.eraser.staysInPlace(["nameWords"], this.countSearchable(), () => 1);
      this.db.eraser.noteDeleted(["nameWords"], 1);
    }
    this.names.update(path, contentId);
  }
}

export interface SearchableFile {
  path: string;
  contentId: number;
  title: string | null;
  author: string | null;
  date: string | null;
  modified: number;
  language: string;
  passageCount: number;
}
