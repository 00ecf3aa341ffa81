import { setImmediate as breathe } from "node:timers/promises";
import { serially } from "../base/async.js";
import { wordsOf } from "../base/text/words.js";
import type { Database } from "./database.js";
import { type Chunk, textOf } from "./passage.js";

/** A passage as the keyword index takes it. */
export interface IndexedWords {
  context: string;
  text: string;
}

type Text = Pick<Chunk, "context" | "head" | "body">;
type Row = Text & { id: number; sectionId: number };

/** About as many passages as can be written in one transaction without a stall that shows. */
const STEP_PASSAGES = 250;
const INDEXES = ["passageWords", "sectionWords"];

export function indexedWords(chunk: Text): IndexedWords {
  return { context: wordsOf(chunk.context).join(" "), text: wordsOf(textOf(chunk)).join(" ") };
}

/**
 * Keeps the keyword indexes in step with the passages. That is most of the cost of a commit, so the far end of a
 * long document and all deletions go to a backlog, which a kill does not lose. Searches pass over deleted passages.
 */
export class KeywordWriter {
  constructor(private readonly db: Database) {}

  /** `sections` hold consecutive passages, starting at `firstId`. */
  add(firstId: number, sections: IndexedWords[][]): void {
    let id = firstId;
    for (const section of sections) {
      if (id - firstId < STEP_PASSAGES) this.write("insert", id, section);
      else this.db.run("INSERT INTO unindexedSections VALUES (?, ?)", id, id + section.length - 1);
      id += section.length;
    }
  }

  /** Call it before deleting a content's passages. The indexes hold no text, so deleting from them takes it again. */
  retire(contentId: number): void {
    this.db.run(
      `INSERT INTO retiredPassages SELECT id, sectionId, context, head, body FROM passages
       WHERE contentId = ? AND sectionId NOT IN (SELECT first FROM unindexedSections)`,
      contentId,
    );
    this.db.run(
      "DELETE FROM unindexedSections WHERE first IN (SELECT id FROM passages WHERE contentId = ?)",
      contentId,
    );
  }

  /** Works off the backlog, in short transactions. Call it with the indexing lock held. */
  readonly catchUp = serially(async () => {
    while (this.hasRows("unindexedSections") || this.hasRows("retiredPassages")) {
      await breathe();
      this.db.transaction(() => (this.hasRows("unindexedSections") ? this.addSome() : this.deleteSome()));
    }
  });

  private addSome(): void {
    const rows = this.db.all<Row>(
      `SELECT id, sectionId, context, head, body FROM unindexedSections CROSS JOIN passages ON id BETWEEN first AND last
       WHERE first < (SELECT min(first) FROM unindexedSections) + ? ORDER BY id`,
      STEP_PASSAGES,
    );
    this.writeRows("insert", rows);
    this.db.run("DELETE FROM unindexedSections WHERE first <= ?", rows.at(-1)!.id);
  }

  private deleteSome(): void {
    const { db } = this;
    if (!this.hasRows("passages")) {
      for (const index of INDEXES) db.run(`INSERT INTO ${index} (${index}) VALUES ('delete-all')`);
      return void db.run("DELETE FROM retiredPassages");
    }
    const passages = db.number("SELECT sum(passages) FROM passageTotals");
    const waiting = () => db.number("SELECT count(*) FROM retiredPassages");
    // Erasing in place is slow enough to take one section at a time.
    const size = db.eraser.staysInPlace(INDEXES, passages, waiting) ? 1 : STEP_PASSAGES;
    // That many rows, and the rest of the last one's section.
    const rows = db.all<Row>(
      `SELECT * FROM retiredPassages WHERE id < ifnull((SELECT id FROM retiredPassages WHERE id = sectionId
         AND id >= (SELECT id FROM retiredPassages ORDER BY id LIMIT 1 OFFSET ?1) ORDER BY id LIMIT 1), ?2) ORDER BY id`,
      size,
      Number.MAX_SAFE_INTEGER,
    );
    if (!rows.length) return;
    this.writeRows("delete", rows);
    db.eraser.noteDeleted(INDEXES, rows.length);
    db.run("DELETE FROM retiredPassages WHERE id <= ?", rows.at(-1)!.id);
  }

  /** `rows` are whole sections, in order. */
  private writeRows(change: "insert" | "delete", rows: Row[]): void {
    const sections = new Map<number, IndexedWords[]>();
    for (const row of rows) {
      if (row.id === row.sectionId) sections.set(row.id, []);
      sections.get(row.sectionId)!.push(indexedWords(row));
    }
    for (const [id, section] of sections) this.write(change, id, section);
  }

  private write(change: "insert" | "delete", firstId: number, section: IndexedWords[]): void {
    const command = change === "delete" ? change : null;
    const row = (index: string, id: number, { context, text }: IndexedWords) =>
      this.db.run(
        `INSERT INTO ${index} (${index}, rowid, context, text) VALUES (?, ?, ?, ?)`,
        command,
        id,
        context,
        text,
      );
    row("sectionWords", firstId, { ...section[0]!, text: section.map(({ text }) => text).join(" ") });
    section.forEach((passage, i) => row("passageWords", firstId + i, passage));
  }

  private hasRows(table: string): boolean {
    return this.db.get(`SELECT 1 FROM ${table}`) !== undefined;
  }
}
