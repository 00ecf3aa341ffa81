import { LecternError } from "../base/errors.js";

export type TextRole = "query" | "passage";

export interface Embedder {
  /** As in the `embedder` setting. */
  name: string;
  multilingual: boolean;
  /** Passages for one call of `embed`: few enough that a stop, or a question to a server, never waits long. */
  batchSize: number;
  /** Calls worth making at once. */
  lanes: number;
  /** For a server: the most that may be needed to hide the way there and back. */
  mostLanes?: number;
  /**
   * Gets the model ready, downloading it if need be, and returns its fingerprint.
   * Vectors of two fingerprints are never compared.
   */
  prepare(): Promise<string>;
  /** One vector for each text, of no particular length. Downloads nothing. */
  embed(texts: string[], role: TextRole): Promise<Float32Array[]>;
}

/** What embedders on a server share. A question does not wait long for one that has gone silent. */
export const SERVED = { lanes: 2, mostLanes: 16, timeoutMs: { query: 30_000, passage: 120_000 } };

/** A server, or a gateway before it, turned a request away for a reason that is not in its texts. */
export class ServerBusy extends LecternError {}

export const servingFault = (message: string, status?: number): LecternError =>
  new ([408, 429, 502, 503, 504].includes(status ?? 0) ? ServerBusy : LecternError)("unavailable", message);

export interface Reranker {
  name: string;
  multilingual: boolean;
  installed: boolean;
  prepare(): Promise<void>;
  /** Starts loading it, if it is installed, for a `score` that is about to come. */
  load(): void;
  /** A logit for each text: above zero, it probably answers the query. Downloads nothing. */
  score(query: string, texts: string[]): Promise<number[]>;
}
