import { setImmediate as breathe } from "node:timers/promises";
import type { Database, Value } from "./database.js";
import type { IdRanges } from "./id-ranges.js";
import type { Chunk } from "./passage.js";
import { signed } from "./vector-math.js";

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

/** Vectors side by side in memory. */
export interface Block {
  ids: number[];
  values: Int8Array;
}

export type Unembedded = Pick<Chunk, "context" | "head" | "body"> & { id: number; hash: Uint8Array };

const LACKS_VECTOR =
  "id > ?1 AND NOT EXISTS (SELECT 1 FROM vectors WHERE hash = passages.hash AND spaceId = ?2)";
const OF_PASSAGE = "JOIN vectors ON vectors.hash = passages.hash AND spaceId = ?1 AND vector NOT NULL";

const AFTER =
  "SELECT id, vector FROM vectors WHERE id > ? AND spaceId = ? AND vector NOT NULL ORDER BY id LIMIT ?";
const OF_RANGES = `SELECT passages.id, vector FROM json_each(?2)
  CROSS JOIN passages ON passages.id BETWEEN value ->> 0 AND value ->> 1 CROSS ${OF_PASSAGE}`;
const MOST_COUNTED = 10_000;
const SWEPT_AT_ONCE = 1000;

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

  /** Beyond the first few thousand passages that it has not reached, it takes each to lack a vector. */
  countUnembedded({ id, embeddedThrough }: Space): number {
    const end = embeddedThrough + MOST_COUNTED;
    const near = `SELECT count(*) FROM passages WHERE ${LACKS_VECTOR} AND id <= ?3`;
    // The index is a fiftieth of the table's size.
    const far = "SELECT count(*) FROM passages INDEXED BY passagesByContent WHERE id > ?";
    const hasFar = this.db.get("SELECT 1 FROM passages WHERE id > ?", end);
    return this.db.number(near, embeddedThrough, id, end) + (hasFar ? this.db.number(far, end) : 0);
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
  async sweep(): Promise<void> {
    const some = `hash IN (SELECT hash FROM releasedHashes ORDER BY hash LIMIT ${SWEPT_AT_ONCE})`;
    const unused = `${some} AND NOT EXISTS (SELECT 1 FROM passages WHERE hash = vectors.hash)`;
    for (; this.db.get("SELECT 1 FROM releasedHashes"); await breathe())
      this.db.transaction(() => {
        this.db.run(`INSERT INTO droppedVectors SELECT id FROM vectors WHERE ${unused}`);
        const { changes } = this.db.run(`DELETE FROM vectors WHERE ${unused}`);
        this.db.setFact("vectorsDropped", this.countDropped() + changes);
        this.db.run(`DELETE FROM releasedHashes WHERE ${some}`);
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
    return this.db.all(AFTER, afterId, space.id, limit);
  }

  blockAfter(space: Space, afterId: number, limit: number): Block {
    return this.block(AFTER, afterId, space.id, limit);
  }

  /** Changes whenever a vector is added or deleted. */
  get revision(): string {
    return `${this.db.number("SELECT max(id) FROM vectors")}:${this.countDropped()}`;
  }

  has(id: number): boolean {
    return this.db.get("SELECT 1 FROM vectors WHERE id = ?", id) !== undefined;
  }

  countBetween(space: Space, afterId: number, lastId: number): number {
    const sql = "SELECT count(*) FROM vectors WHERE id > ? AND id <= ? AND spaceId = ? AND vector NOT NULL";
    return this.db.number(sql, afterId, lastId, space.id);
  }

  /** The passages that use these vectors, in their order. Of many with the same text, `each` stand for the rest. */
  passagesUsing(vectorIds: number[], each = 4): number[] {
    const sql = `SELECT json_group_array(passages.id ORDER BY json_each.key, passages.id) FROM json_each(?)
      CROSS JOIN vectors ON vectors.id = value
      CROSS JOIN passages ON passages.id IN (SELECT id FROM passages WHERE hash = vectors.hash LIMIT ?)`;
    return JSON.parse(this.db.column<string>(sql, JSON.stringify(vectorIds), each)[0]!) as number[];
  }

  /** The vectors of passages, by the passage's id. */
  ofPassages(space: Space, ranges: IdRanges): StoredVector[] {
    return this.db.all(OF_RANGES, space.id, JSON.stringify(ranges));
  }

  blockOfPassages(space: Space, ranges: IdRanges): Block {
    return this.block(OF_RANGES, space.id, JSON.stringify(ranges));
  }

  /** Joined inside SQLite, which is several times quicker than a row for each. */
  private block(select: string, ...values: Value[]): Block {
    const { ids, joined } = this.db.get<{ ids: string; joined: Uint8Array | null }>(
      `SELECT json_group_array(id) AS ids, CAST(group_concat(vector, '') AS BLOB) AS joined FROM (${select})`,
      ...values,
    )!;
    return { ids: JSON.parse(ids) as number[], values: signed(joined ?? new Uint8Array()) };
  }
}
