import type { Database } from "./database.js";
import type { IdRanges } from "./id-ranges.js";
import type { KeywordWriter } from "./keyword-writer.js";
import type { PackedDocument } from "./packed-document.js";
import type { PassagePlace, StoredPassage } from "./passage.js";
import type { PreparedContent } from "./prepared-content.js";

export interface Content {
  id: number;
  hash: Uint8Array;
  title: string | null;
  language: string;
  needsOcr: 0 | 1;
  passageCount: number;
}

type PassageRow = Omit<StoredPassage, "place"> & { place: string };

const PASSAGES = "SELECT id, contentId, sectionId, place, context, head, joint, body FROM passages";
const fromRow = (row: PassageRow): StoredPassage => ({
  ...row,
  place: JSON.parse(row.place) as PassagePlace,
});

/** What has been read, by the hash of the bytes that it came from, and its passages. */
export class Contents {
  constructor(
    private readonly db: Database,
    private readonly keywords: KeywordWriter,
  ) {}

  get(id: number): Content | undefined {
    return this.db.get("SELECT * FROM contents WHERE id = ?", id);
  }

  find(hash: Uint8Array): Content | undefined {
    return this.db.get("SELECT * FROM contents WHERE hash = ?", hash);
  }

  /** The ids of those that were cut with other settings. */
  chunkedOtherwise(chunking: string): number[] {
    return this.db.column("SELECT id FROM contents WHERE chunking != ?", chunking);
  }

  /** For `unpackDocument`. */
  packedDocument(id: number): PackedDocument | undefined {
    // One statement, so that another process cannot cut the document again between the two parts.
    const sql = `SELECT document AS bytes, (SELECT ifnull(group_concat(joint || body, '' ORDER BY id), '') FROM passages
      WHERE contentId = ?1) AS text FROM documents WHERE contentId = ?1`;
    return this.db.get(sql, id);
  }

  /** Adds the content or replaces the one with this hash. Call it in the transaction that points a file to it. */
  save(
    hash: Uint8Array,
    { title, author, date, language, needsOcr, chunking, packed, sections }: PreparedContent,
  ): Content {
    return this.db.transaction(() => {
      const known = this.find(hash)?.id ?? null;
      if (known) this.deletePassages(known);
      const content = this.db.get<Content>(
        `INSERT INTO contents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET
           (title, author, date, language, needsOcr, chunking, passageCount) = (?3, ?4, ?5, ?6, ?7, ?8, ?9) RETURNING *`,
        known,
        hash,
        title ?? null,
        author ?? null,
        date ?? null,
        language,
        Number(needsOcr ?? false),
        chunking,
        sections.flat().length,
      )!;
      this.db.run("INSERT OR REPLACE INTO documents VALUES (?, ?)", content.id, packed);
      const firstId = this.db.number("SELECT seq FROM sqlite_sequence WHERE name = 'passages'") + 1;
      let id = firstId;
      for (const section of sections) {
        const sectionId = id;
        for (const { hash, place, context, head, joint, body } of section)
          this.db.run(
            "INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            id++,
            content.id,
            sectionId,
            hash,
            JSON.stringify(place),
            context,
            head,
            joint,
            body,
          );
      }
      this.keywords.add(
        firstId,
        sections.map((section) => section.map(({ words }) => words)),
      );
      return content;
    });
  }

  /** Deletes those of the contents that no file points to. */
  deleteUnused(ids: number[]): void {
    for (const id of ids) {
      if (this.db.get("SELECT 1 FROM files WHERE contentId = ?", id)) continue;
      this.deletePassages(id);
      this.db.run("DELETE FROM contents WHERE id = ?", id);
    }
  }

  /** In reading order. */
  passagesOf(contentId: number, limit = -1): StoredPassage[] {
    const sql = `${PASSAGES} WHERE contentId = ? ORDER BY id LIMIT ?`;
    return this.db.all<PassageRow>(sql, contentId, limit).map(fromRow);
  }

  /** Those that still exist, in order of id. */
  passages(ids: number[]): StoredPassage[] {
    const sql = `${PASSAGES} WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id`;
    return this.db.all<PassageRow>(sql, JSON.stringify(ids)).map(fromRow);
  }

  passageRanges(files: { contentId: number }[]): IdRanges {
    const contentIds = files.map(({ contentId }) => contentId);
    const sql = `SELECT (SELECT min(id) FROM passages WHERE contentId = contents.id) AS first, passageCount FROM contents
      WHERE id IN (SELECT value FROM json_each(?)) AND passageCount > 0 ORDER BY first`;
    const rows = this.db.all<{ first: number; passageCount: number }>(sql, JSON.stringify(contentIds));
    return rows.map(({ first, passageCount }) => [first, first + passageCount - 1]);
  }

  hasPassages(): boolean {
    return this.db.get("SELECT 1 FROM passages") !== undefined;
  }

  passagesByLanguage(): Map<string, number> {
    const sql = "SELECT language, passages FROM passageTotals WHERE passages > 0";
    return new Map(
      this.db.all<{ language: string; passages: number }>(sql).map((row) => [row.language, row.passages]),
    );
  }

  /** The ids of the passages on a page or slide. -1 is the last. */
  passagesOnPage(contentId: number, page: number): number[] {
    const sql = `WITH paged AS (SELECT id, ifnull(place ->> 'page', place ->> 'slide') AS page FROM passages WHERE contentId = ?1)
      SELECT id FROM paged WHERE page = iif(?2 = -1, (SELECT max(page) FROM paged), ?2)`;
    return this.db.column(sql, contentId, page);
  }

  countPassages(): number {
    return this.db.number("SELECT sum(passages) FROM passageTotals");
  }

  /** How often a content has been replaced under its own id, by OCR or by cutting it again. */
  countRewrites(): number {
    return this.db.number("SELECT sum(rewrites) FROM passageTotals");
  }

  private deletePassages(contentId: number): void {
    this.keywords.retire(contentId);
    this.db.run("DELETE FROM passages WHERE contentId = ?", contentId);
  }
}
