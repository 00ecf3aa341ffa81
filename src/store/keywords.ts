import type { Database } from "./database.js";
import { type IdRanges, includes } from "./id-ranges.js";

export interface Hit {
  id: number;
  score: number;
}

/** Words that must stand in this order. With `prefix`, the last may go on. */
export interface Term {
  words: string[];
  prefix?: boolean;
}

/** Narrows and sharpens a search whose words are too common to score every passage that holds one. */
export interface Refinement {
  /** A hit must hold one of these as well. */
  required?: Term[];
  /** These add to a hit's score, but make no hit. */
  helping?: Term[];
}

type Level = "passage" | "section";

/** The last resort against a query of nothing but common words: hits after these are not scored. */
const MOST_SCORED = 60_000;
/** A count above this is estimated from one part in `share` of the ids, taken in `windows` stretches. */
const SAMPLING = { above: 10_000, share: 16, windows: 16 };

/** Searches the FTS5 indexes of passages and of sections. */
export class Keywords {
  /** Those of the search that is running. */
  private ranges: IdRanges = [];

  constructor(private readonly db: Database) {
    db.define("inRanges", (id) => Number(includes(this.ranges, id)));
  }

  /** How many passages hold any of the terms, in the library or between two ids. A large number is an estimate. */
  count(terms: Term[], range?: [number, number]): number {
    // FTS5 gathers all the words that a prefix begins, whatever part is asked for.
    if (range || terms.some(({ prefix }) => prefix)) return this.countUpTo(terms, -1, range);
    const counted = this.countUpTo(terms, SAMPLING.above + 1);
    if (counted <= SAMPLING.above) return counted;
    const stride = this.db.number("SELECT max(id) FROM passages") / SAMPLING.windows;
    let sampled = 0;
    for (let i = 0; i < SAMPLING.windows; i++) {
      const first = Math.floor((i + 0.5) * stride);
      sampled += this.countUpTo(terms, -1, [first, first + Math.floor(stride / SAMPLING.share)]);
    }
    return Math.max(counted, sampled * SAMPLING.share);
  }

  /** The exact count, but no more than `limit`, unless that is -1. */
  countUpTo(terms: Term[], limit: number, [first, last] = [0, Number.MAX_SAFE_INTEGER]): number {
    const hits = "SELECT 1 FROM passageWords WHERE passageWords MATCH ? AND rowid BETWEEN ? AND ? LIMIT ?";
    return this.db.number(`SELECT count(*) FROM (${hits})`, anyOf(terms), BigInt(first), BigInt(last), limit);
  }

  /** The ids of the first passages that hold any of the terms. */
  first(terms: Term[], limit: number): number[] {
    return this.db.column(
      "SELECT rowid FROM passageWords WHERE passageWords MATCH ? LIMIT ?",
      anyOf(terms),
      limit,
    );
  }

  /** The best passages or sections that hold any of the terms, by BM25. */
  search(level: Level, terms: Term[], limit: number, ranges?: IdRanges, refinement: Refinement = {}): Hit[] {
    if (!terms.length || ranges?.length === 0) return [];
    const { required = [], helping = [] } = refinement;
    // FTS5 has no optional terms. With the main ones beside them, the helping ones are never needed.
    const groups = [terms, required, helping.length ? [...terms, ...helping] : []];
    const query = groups.flatMap((group) => (group.length ? `(${anyOf(group)})` : [])).join(" AND ");
    this.ranges = ranges ?? [];
    const within = ranges ? "AND rowid BETWEEN ?3 AND ?4 AND inRanges(rowid)" : "";
    const scored = `SELECT rowid AS id, -bm25(${level}Words) AS score FROM ${level}Words
      WHERE ${level}Words MATCH ?1 ${within} LIMIT ${MOST_SCORED}`;
    const bounds = ranges ? [ranges[0]![0], ranges.at(-1)![1]].map(BigInt) : [];
    return this.db.all(`SELECT * FROM (${scored}) ORDER BY score DESC, id LIMIT ?2`, query, limit, ...bounds);
  }
}

/** Quoted, so that no word is ever taken for the query's syntax. */
const anyOf = (terms: Term[]) =>
  terms
    .map(({ words, prefix }) => `"${words.join(" ").replaceAll('"', '""')}"${prefix ? "*" : ""}`)
    .join(" OR ");
