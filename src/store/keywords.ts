import { wordsOf } from "../base/text/words.js";
import type { Database } from "./database.js";
import { type Chunk, textOf } from "./passage.js";

/** A passage as the keyword index takes it. */
export interface IndexedWords {
  context: string;
  text: string;
}

export interface Hit {
  id: number;
  score: number;
}

/** Ranges of passage ids, each from first to last, in order. */
export type IdRanges = [number, number][];

/** Words that must stand in this order. With `prefix`, the last may go on. */
export interface Term {
  words: string[];
  prefix?: boolean;
}

type Level = "passage" | "section";

export function indexedWords(chunk: Pick<Chunk, "context" | "head" | "body">): IndexedWords {
  return { context: wordsOf(chunk.context).join(" "), text: wordsOf(textOf(chunk)).join(" ") };
}

/** The FTS5 indexes of passages and of sections. They hold no text, so deleting takes the words again. */
export class Keywords {
  constructor(private readonly db: Database) {}

  /** `sections` hold consecutive passages, starting at `firstId`. */
  add(firstId: number, sections: IndexedWords[][]): void {
    for (const [level, id, { context, text }] of rows(firstId, sections))
      this.db.run(`INSERT INTO ${level}Words (rowid, context, text) VALUES (?, ?, ?)`, id, context, text);
  }

  delete(firstId: number, sections: IndexedWords[][]): void {
    this.db.eraser.willDelete(sections.flat().length);
    for (const [level, id, { context, text }] of rows(firstId, sections))
      this.db.run(
        `INSERT INTO ${level}Words (${level}Words, rowid, context, text) VALUES ('delete', ?, ?, ?)`,
        id,
        context,
        text,
      );
  }

  /** How many passages hold any of the terms, in the library or between two ids. */
  count(terms: Term[], [first, last] = [0, Number.MAX_SAFE_INTEGER]): number {
    const sql = "SELECT count(*) FROM passageWords WHERE passageWords MATCH ? AND rowid BETWEEN ? AND ?";
    return this.db.number(sql, anyOf(terms), BigInt(first), BigInt(last));
  }

  /** The best passages or sections that hold any of the terms, by BM25. */
  search(level: Level, terms: Term[], limit: number, ranges?: IdRanges): Hit[] {
    if (!terms.length || ranges?.length === 0) return [];
    const query = anyOf(terms);
    const select = `SELECT rowid AS id, -bm25(${level}Words) AS score FROM ${level}Words WHERE ${level}Words MATCH ?1`;
    const best = "ORDER BY score DESC, id LIMIT ?2";
    if (!ranges) return this.db.all(`${select} ${best}`, query, limit);
    // The plus keeps the list from the index, which would run the whole query again for each id.
    const inRanges = `+rowid IN (SELECT passages.id FROM json_each(?5) JOIN passages ON passages.id BETWEEN value ->> 0 AND value ->> 1)`;
    const bounds = [ranges[0]![0], ranges.at(-1)![1]].map(BigInt);
    return this.db.all(
      `${select} AND rowid BETWEEN ?3 AND ?4 AND ${inRanges} ${best}`,
      query,
      limit,
      ...bounds,
      JSON.stringify(ranges),
    );
  }
}

/** Quoted, so that no word is ever taken for the query's syntax. */
const anyOf = (terms: Term[]) =>
  terms
    .map(({ words, prefix }) => `"${words.join(" ").replaceAll('"', '""')}"${prefix ? "*" : ""}`)
    .join(" OR ");

function* rows(firstId: number, sections: IndexedWords[][]): Generator<[Level, number, IndexedWords]> {
  let id = firstId;
  for (const section of sections) {
    yield ["section", id, { context: section[0]!.context, text: section.map(({ text }) => text).join(" ") }];
    for (const passage of section) yield ["passage", id++, passage];
  }
}
