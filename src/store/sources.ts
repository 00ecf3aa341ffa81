import { isWithin } from "../base/paths.js";
import type { Database } from "./database.js";

export interface Source {
  path: string;
  /** `excluded` is a part of an added folder that the user took out. */
  kind: "folder" | "file" | "excluded";
  /** The folder's device and inode when it last held files, which tells an emptied folder from a bare mount point. */
  identity: string | null;
}

/** The source that decides about `path`: the nearest at or above it. */
export const sourceOf = (sources: Source[], path: string): Source | undefined =>
  sources.findLast((source) => isWithin(path, source.path));

/** The folders and files that the user added. */
export class Sources {
  constructor(private readonly db: Database) {}

  /** Each before those inside it. */
  all(): Source[] {
    return this.db.all("SELECT * FROM sources ORDER BY path");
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
