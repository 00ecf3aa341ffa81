import { setImmediate as breathe } from "node:timers/promises";
import { serially } from "../base/async.js";
import type { Database } from "./database.js";

/** Erasing about this many rows one by one takes as long as rewriting a keyword index, whatever its size. */
const MOST_ROWS_IN_PLACE = 100;
const PAGES_PER_STEP = 200;

/**
 * Keeps deleted text from lingering in the library's files. SQLite overwrites deleted rows, and FTS5's
 * secure-delete takes their words out of the keyword indexes. But each row costs FTS5 time in proportion to
 * the whole index, so a large deletion turns that off, and the indexes are rewritten once afterwards.
 * The switch is stored in the library, so a rewrite that a kill prevented is made after the next job.
 */
export class Eraser {
  private rowsDeleted = 0;

  constructor(private readonly db: Database) {}

  /** Call it before deleting rows from a keyword index, with the indexing lock held. */
  willDelete(rows: number): void {
    if ((this.rowsDeleted += rows) <= MOST_ROWS_IN_PLACE) return;
    for (const index of this.indexes(true)) this.command(index, "secure-delete", 0);
  }

  /** Leaves no trace of what has been deleted. Call it with the indexing lock held. */
  readonly finish = serially(async () => {
    for (const index of this.indexes(false)) {
      let deletedBefore;
      do {
        deletedBefore = this.rowsDeleted;
        await this.rewrite(index);
      } while (deletedBefore !== this.rowsDeleted);
      this.command(index, "secure-delete", 1);
    }
    this.rowsDeleted = 0;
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

  /** The keyword indexes whose secure-delete is on, or off. */
  private indexes(secure: boolean): string[] {
    const setting = (index: string) => `SELECT v FROM ${index}_config WHERE k = 'secure-delete'`;
    return this.db
      .column<string>("SELECT name FROM sqlite_schema WHERE sql LIKE 'CREATE VIRTUAL TABLE % USING fts5%'")
      .filter((index) => this.db.column(setting(index))[0] === Number(secure));
  }

  private command(index: string, name: string, value: number): void {
    this.db.run(`INSERT INTO ${index} (${index}, rank) VALUES ('${name}', ${value})`);
  }
}
