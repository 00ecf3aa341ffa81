export type TextRole = "query" | "passage";

export interface Embedder {
  /** As in the `embedder` setting. */
  name: string;
  multilingual: boolean;
  /** Passages for one call of `embed`: few enough that a question never waits long behind them. */
  batchSize: number;
  /** Calls worth making at once. */
  lanes: number;
  /**
   * Gets the model ready, downloading it if need be, and returns its fingerprint.
   * Vectors of two fingerprints are never compared.
   */
  prepare(): Promise<string>;
  /** One vector for each text, of no particular length. Downloads nothing. */
  embed(texts: string[], role: TextRole): Promise<Float32Array[]>;
}

export interface Reranker {
  name: string;
  multilingual: boolean;
  installed: boolean;
  prepare(): Promise<void>;
  /** A logit for each text: above zero, it probably answers the query. Downloads nothing. */
  score(query: string, texts: string[]): Promise<number[]>;
}
