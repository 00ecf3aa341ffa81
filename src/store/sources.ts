import { ancestry, isWithin } from "../base/paths.js";
import type { Database } from "./database.js";

export interface Source {
  path: string;
  /** `excluded` is a part of an added folder that the user took out. */
  kind: "folder" | "file" | "excluded";
  /** The folder's device and inode when it last held files, which tells an emptied folder from a bare mount point. */
  identity: string | null;
}

/** The folders and files that the user added. */
export class Sources {
  constructor(private readonly db: Database) {}

  /** Each before those inside it. */
  all(): Source[] {
    return this.db.all("SELECT * FROM sources ORDER BY path");
  }

  /** The one that decides about `path`: the nearest at or above it. */
  nearest(path: string): Source | undefined {
    const sql =
      "SELECT * FROM sources WHERE path IN (SELECT value FROM json_each(?)) ORDER BY path DESC LIMIT 1";
    return this.db.get(sql, JSON.stringify(ancestry(path)));
  }

  set(path: string, kind: Source["kind"]): void {
    this.db.run(
      "INSERT INTO sources (path, kind) VALUES (?, ?) ON CONFLICT DO UPDATE SET kind = excluded.kind",
      path,
      kind,
    );
  }

  setIdentity(path: string, identity: string): void {
    this.db.run("UPDATE sources SET identity = ?1 WHERE path = ?2 AND identity IS NOT ?1", identity, path);
  }

  /** Forgets the sources at and below `folder`. */
  deleteWithin(folder: string): void {
    for (const { path } of this.all())
      if (isWithin(path, folder)) this.db.run("DELETE FROM sources WHERE path = ?", path);
  }
}
