import type { Database } from "./database.js";
import type { IdRanges } from "./keywords.js";
import type { Chunk } from "./passage.js";

/** The vectors that one embedder made. */
export interface Space {
  id: number;
  fingerprint: string;
  embedder: string;
  /** Every passage up to this id has its vector. */
  embeddedThrough: number;
}

export interface StoredVector {
  id: number;
  vector: Uint8Array;
}

export type Unembedded = Pick<Chunk, "context" | "head" | "body"> & { id: number; hash: Uint8Array };

const LACKS_VECTOR =
  "id > ?1 AND NOT EXISTS (SELECT 1 FROM vectors WHERE hash = passages.hash AND spaceId = ?2)";
const OF_PASSAGE = "JOIN vectors ON vectors.hash = passages.hash AND spaceId = ?1 AND vector NOT NULL";

/** The record of every vector. Passages with the same text share one, so a copy or an edit embeds only what is new. */
export class Vectors {
  constructor(private readonly db: Database) {}

  /** The one that searches use. */
  servingSpace(): Space | undefined {
    return this.db.get("SELECT * FROM spaces ORDER BY id LIMIT 1");
  }

  /**
   * Finds or starts the space for this fingerprint.
   * Any other that is not serving is abandoned, and so is one whose model has been replaced under the same name,
   * since no query can be embedded for it any more.
   */
  openSpace(fingerprint: string, embedder: string): Space {
    return this.db.transaction(() => {
      this.db.run(
        "DELETE FROM spaces WHERE fingerprint != ? AND (embedder = ? OR id > (SELECT min(id) FROM spaces))",
        fingerprint,
        embedder,
      );
      this.db.run(
        "INSERT OR IGNORE INTO spaces (fingerprint, embedder) VALUES (?, ?)",
        fingerprint,
        embedder,
      );
      return this.db.get<Space>("SELECT * FROM spaces WHERE fingerprint = ?", fingerprint)!;
    });
  }

  /** Records that no passage lacks a vector, and makes this space the one that serves. */
  complete(space: Space): void {
    this.db.run(
      "UPDATE spaces SET embeddedThrough = ifnull((SELECT max(id) FROM passages), 0) WHERE id = ?",
      space.id,
    );
    this.db.run("DELETE FROM spaces WHERE id != ?", space.id);
  }

  unembedded(space: Space, limit: number): Unembedded[] {
    return this.db.all(
      `SELECT id, hash, context, head, body FROM passages WHERE ${LACKS_VECTOR} ORDER BY id LIMIT ?3`,
      space.embeddedThrough,
      space.id,
      limit,
    );
  }

  countUnembedded(space: Space): number {
    return this.db.number(
      `SELECT count(*) FROM passages WHERE ${LACKS_VECTOR}`,
      space.embeddedThrough,
      space.id,
    );
  }

  /** Records vectors, along with the space's `embeddedThrough`. */
  save(space: Space, vectors: { hash: Uint8Array; vector: Uint8Array | null }[]): void {
    const sql = `INSERT OR IGNORE INTO vectors (spaceId, hash, vector) SELECT ?1, ?2, ?3 WHERE EXISTS (SELECT 1 FROM passages WHERE hash = ?2)`;
    this.db.transaction(() => {
      for (const { hash, vector } of vectors) this.db.run(sql, space.id, hash, vector);
      this.db.run("UPDATE spaces SET embeddedThrough = ? WHERE id = ?", space.embeddedThrough, space.id);
    });
  }

  /** Deletes the vectors that no passage uses any more. */
  sweep(): void {
    if (!this.db.get("SELECT 1 FROM releasedHashes")) return;
    this.db.transaction(() => {
      const unused = `hash IN (SELECT hash FROM releasedHashes) AND NOT EXISTS (SELECT 1 FROM passages WHERE hash = vectors.hash)`;
      this.db.run(`INSERT INTO droppedVectors SELECT id FROM vectors WHERE ${unused}`);
      const { changes } = this.db.run(`DELETE FROM vectors WHERE ${unused}`);
      this.db.setFact("vectorsDropped", this.countDropped() + changes);
      this.db.run("DELETE FROM releasedHashes");
    });
  }

  /** How many have ever been deleted, which tells a cache of them when it is out of date. */
  countDropped(): number {
    return this.db.fact<number>("vectorsDropped") ?? 0;
  }

  /** The deleted vectors that Chroma has not been told of. */
  dropped(limit: number): number[] {
    return this.db.column("SELECT id FROM droppedVectors LIMIT ?", limit);
  }

  forgetDropped(ids: number[]): void {
    this.db.run(
      "DELETE FROM droppedVectors WHERE id IN (SELECT value FROM json_each(?))",
      JSON.stringify(ids),
    );
  }

  /** The space's vectors in the order in which they were made, by their own ids. */
  after(space: Space, afterId: number, limit: number): StoredVector[] {
    return this.db.all(
      "SELECT id, vector FROM vectors WHERE id > ? AND spaceId = ? AND vector NOT NULL ORDER BY id LIMIT ?",
      afterId,
      space.id,
      limit,
    );
  }

  countThrough(space: Space, lastId: number): number {
    return this.db.number(
      "SELECT count(vector) FROM vectors WHERE id <= ? AND spaceId = ?",
      lastId,
      space.id,
    );
  }

  /** The passages that use these vectors. Of many with the same text, a few stand for the rest. */
  passagesUsing(vectorIds: number[]): number[] {
    const sql = "SELECT id FROM passages WHERE hash = (SELECT hash FROM vectors WHERE id = ?) LIMIT 4";
    return vectorIds.flatMap((id) => this.db.column<number>(sql, id));
  }

  /** The vectors of passages, by the passage's id. */
  ofPassages(space: Space, ranges: IdRanges): StoredVector[] {
    const sql = `SELECT passages.id, vector FROM json_each(?2) CROSS JOIN passages ON passages.id BETWEEN value ->> 0 AND value ->> 1 CROSS ${OF_PASSAGE}`;
    return this.db.all(sql, space.id, JSON.stringify(ranges));
  }
}
