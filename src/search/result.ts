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
export type Outcome = "sent" | "trimmed" | "duplicate" | "look-alike" | "weak" | "over-budget";

/** Why a passage was ranked above or, for a bibliography, below what its words and meaning earned. */
export type Preference = "literal" | "named-source" | "named-page" | "focus" | "glossary" | "bibliography";

export interface Candidate extends Passage {
  /** Ranks count from 1. A stage that did not see the passage is absent. */
  stages: Partial<Record<Stage, { score: number; rank: number }>>;
  /** `followed`: it has what a better passage lacks, or that one points to it. */
  reasons: (Preference | "followed")[];
  outcome: Outcome;
}

/** How well the best passages match. None is a verdict. Shares are of the query's words, weighted by rarity. */
export interface Signals {
  /** The highest of the reranker's logits, and of the cosines, where they could be had. */
  logit?: number;
  cosine?: number;
  /** The best passage's BM25, counted in words that only one passage has. */
  keyword: number;
  /** The share that the best passage holds, that all the passages sent do, and that its document's title does. */
  coverage: number;
  inEvidence: number;
  inTitle: number;
  /** The share of the first two words, which are a Chinese question's subject, in that document's candidates. */
  openingInDocument: number;
  /** The words that the library has and those candidates lack, counted as `keyword` is. */
  onlyElsewhere: number;
  /** The query has a capitalised word that no passage has. */
  unknownName: boolean;
}

export interface SearchResult {
  /** Best first. */
  passages: Passage[];
  /** The best that were considered, whole, best first. */
  candidates: Candidate[];
  signals: Signals;
  /** The query's telling words, folded, for highlighting. */
  words: string[];
  timings: Partial<Record<"keyword" | "vector" | "fusion" | "rerank" | "evidence", number>>;
  vectorIndex?: "chroma" | "scan";
  /** What this search had to do without. */
  notices: string[];
  ms: number;
}
