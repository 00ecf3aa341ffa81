import { readFileSync } from "node:fs";
import { LecternError, messageOf } from "../../base/errors.js";
import { packagePath } from "../../base/package.js";
import type { SuggestedModel } from "../chat/chat-model.js";
import { ollamaClient } from "./client.js";

/** A running model also needs its context and working memory. */
export const memoryNeeded = (modelBytes: number): number => modelBytes * 1.2 + 0.6e9;

/** The catalogue's chat models, smallest first, and the best: the largest that fits, else the smallest. */
export function suggestModels(freeBytes = process.availableMemory()): {
  best: string;
  freeBytes: number;
  models: SuggestedModel[];
} {
  const listed = JSON.parse(readFileSync(packagePath("models/chat.json"), "utf8")) as SuggestedModel[];
  const models = listed.map((model) => ({ ...model, fits: memoryNeeded(model.bytes) <= freeBytes }));
  return { best: (models.findLast(({ fits }) => fits) ?? models[0]!).name, freeBytes, models };
}

export interface PullProgress {
  status: string;
  /** Bytes, over all layers. */
  done: number;
  total: number;
}

/** Ollama keeps what a stopped pull has fetched, so pulling again resumes. */
export async function pull(
  model: string,
  signal: AbortSignal,
  onProgress: (progress: PullProgress) => void,
): Promise<void> {
  const layers = new Map<string, { completed: number; total: number }>();
  const sum = (field: "completed" | "total") =>
    [...layers.values()].reduce((bytes, layer) => bytes + layer[field], 0);
  try {
    const stream = await (await ollamaClient(signal)).pull({ model, stream: true });
    for await (const { status, digest, completed = 0, total = 0 } of stream) {
      if (digest) layers.set(digest, { completed, total });
      onProgress({ status, done: sum("completed"), total: sum("total") });
    }
  } catch (error) {
    signal.throwIfAborted();
    throw new LecternError(
      "unavailable",
      `Ollama could not pull ${model} (${messageOf(error)}). Check the name and the connection, and try again.`,
    );
  }
}
