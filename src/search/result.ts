import type { PassagePlace } from "../store/passage.js";

/** Some of a document's own words, with their place. */
export interface Passage extends Omit<PassagePlace, "page"> {
  /** Of the stored passage, or of the first where neighbours were joined. It lasts until the file changes. */
  id: number;
  path: string;
  title?: string;
  page: number | null;
  /** Where sentences were left out, a line holding only "…" marks the gap. */
  text: string;
  /** From 0 to 1. It orders the passages of one search. */
  score: number;
}

export const GAP = "\n…\n";

export type Stage = "keyword" | "section" | "vector" | "fused" | "reranked";

/** Why a candidate was sent or dropped. */
export type Outcome = "sent" | "trimmed" | "duplicate" | "weak" | "over-budget";

/** Why a passage was ranked above or, for a bibliography, below what its words and meaning earned. */
export type Preference = "literal" | "named-source" | "named-page" | "glossary" | "bibliography";

export interface Candidate extends Passage {
  /** Ranks count from 1. A stage that did not see the passage is absent. */
  stages: Partial<Record<Stage, { score: number; rank: number }>>;
  /** `followed`: a better passage points to it. */
  reasons: (Preference | "followed")[];
  outcome: Outcome;
}

export interface SearchResult {
  /** Best first. */
  passages: Passage[];
  /** The best that were considered, whole, best first. */
  candidates: Candidate[];
  /** How well the best passage matches, each signal where it could be had. None is a verdict. */
  signals: {
    /** The reranker's logit. */
    logit?: number;
    cosine?: number;
    /** The share of the query's words, weighted by rarity, that the passage holds. */
    coverage: number;
  };
  /** The query's telling words, folded, for highlighting. */
  words: string[];
  timings: Partial<Record<"keyword" | "vector" | "fusion" | "rerank" | "evidence", number>>;
  vectorIndex?: "chroma" | "scan";
  /** What this search had to do without. */
  notices: string[];
  ms: number;
}
