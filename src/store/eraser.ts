import { setImmediate as breathe } from "node:timers/promises";
import { serially } from "../base/async.js";
import type { Database } from "./database.js";

/** Erasing this share of an index's rows one by one takes about as long as rewriting it. */
const SHARE_IN_PLACE = 1 / 300;
const LEAST_IN_PLACE = 100;
const PAGES_PER_STEP = 200;

/**
 * Keeps deleted text from lingering in the library's files. SQLite overwrites deleted rows, and FTS5's
 * secure-delete takes their words out of the keyword indexes. But that costs milliseconds a row,
 * so a large deletion turns it off, and the index is rewritten once afterwards.
 * The switch is stored in the library, so a rewrite that a kill prevented is made after the next job.
 */
export class Eraser {
  /** By index, since the last `finish`. */
  private readonly rowsDeleted = new Map<string, number>();

  constructor(private readonly db: Database) {}

  /**
   * Call it before deleting from indexes that hold `size` rows, with the indexing lock held.
   * Returns whether the rows, of which `coming` counts all that are due, will be erased in place.
   */
  staysInPlace(indexes: string[], size: number, coming: () => number): boolean {
    const secure = indexes.filter((index) => this.isSecure(index));
    if (!secure.length) return false;
    const rows = (this.rowsDeleted.get(secure[0]!) ?? 0) + coming();
    if (rows <= Math.max(LEAST_IN_PLACE, size * SHARE_IN_PLACE)) return true;
    for (const index of secure) this.command(index, "secure-delete", 0);
    return false;
  }

  noteDeleted(indexes: string[], rows: number): void {
    for (const index of indexes) this.rowsDeleted.set(index, (this.rowsDeleted.get(index) ?? 0) + rows);
  }

  /** Leaves no trace of what has been deleted. Call it with the indexing lock held. */
  readonly finish = serially(async () => {
    const all = "SELECT name FROM sqlite_schema WHERE sql LIKE 'CREATE VIRTUAL TABLE % USING fts5%'";
    for (const index of this.db.column<string>(all)) {
      if (this.isSecure(index)) continue;
      do {
        this.rowsDeleted.delete(index);
        await this.rewrite(index);
      } while (this.rowsDeleted.has(index));
      this.command(index, "secure-delete", 1);
    }
    this.rowsDeleted.clear();
    await this.db.shrink();
    this.db.emptyLog();
  });

  /** FTS5's "optimize", in steps, so that the core goes on answering. */
  private async rewrite(index: string): Promise<void> {
    const changes = () => this.db.number("SELECT total_changes()");
    for (let pages = -PAGES_PER_STEP; ; pages = PAGES_PER_STEP) {
      const before = changes();
      this.command(index, "merge", pages);
      if (changes() - before < 2) return;
      await breathe();
    }
  }

  private isSecure(index: string): boolean {
    return this.db.column(`SELECT v FROM ${index}_config WHERE k = 'secure-delete'`)[0] !== 0;
  }

  private command(index: string, name: string, value: number): void {
    this.db.run(`INSERT INTO ${index} (${index}, rank) VALUES ('${name}', ${value})`);
  }
}
