import type { Progress } from "../base/activity.js";
import { batches } from "../base/async.js";
import { type Embedder, ServerBusy } from "../inference/embedder.js";
import { textInContext } from "../store/passage.js";
import { quantize } from "../store/vector-math.js";
import type { Unembedded, Vectors } from "../store/vectors.js";
import { Pace } from "./pace.js";

/** Batches in each lane between commits, which is the most that a kill can cost. */
const BATCHES_PER_COMMIT = 32;

interface Embedding {
  vectors: Vectors;
  embedder: Embedder;
  fingerprint: string;
  progress: Progress;
  /** Called after each commit with the number of vectors in it. */
  onSaved: (count: number) => void;
  /** Checked before each batch. */
  shouldStop: () => boolean;
}

/** Gives every passage a vector from this embedder, then makes those vectors the ones that serve. */
export async function embedMissing(embedding: Embedding): Promise<void> {
  const { vectors, embedder, fingerprint, progress, onSaved, shouldStop } = embedding;
  const space = vectors.openSpace(fingerprint, embedder.name);
  const pace = new Pace(embedder.lanes, embedder.mostLanes ?? embedder.lanes);
  let [done, total] = [0, 0];
  while (!shouldStop()) {
    const passages = vectors.unembedded(space, embedder.batchSize * pace.lanes * BATCHES_PER_COMMIT);
    if (!passages.length) return vectors.complete(space);
    if (done + passages.length > total) total = done + vectors.countUnembedded(space);

    const distinct = [...new Map(passages.map((passage) => [passage.hash.join(), passage])).values()];
    const made: { hash: Uint8Array; vector: Uint8Array | null }[] = [];
    progress((done += passages.length - distinct.length), total);
    try {
      const isFull = (batch: Unembedded[]) => batch.length === embedder.batchSize;
      await pace.forEach(batches(distinct, embedder.batchSize), isFull, async (batch) => {
        if (shouldStop()) return;
        for (const [i, vector] of (await embedBatch(embedder, batch)).entries())
          made.push({ hash: batch[i]!.hash, vector: vector && quantize(vector) });
        progress((done += batch.length));
      });
    } finally {
      // What was made before a stop or a fault is kept.
      if (made.length === distinct.length) space.embeddedThrough = passages.at(-1)!.id;
      vectors.save(space, made);
      onSaved(made.filter(({ vector }) => vector).length);
    }
  }
}

/** Null for a passage that the embedder refuses while it takes others: keywords still find it. Throws if it takes none. */
async function embedBatch(embedder: Embedder, passages: Unembedded[]): Promise<(Float32Array | null)[]> {
  const embed = (some: Unembedded[]) => embedder.embed(some.map(textInContext), "passage");
  const checkWorking = () => embedder.embed(["Is the embedder working?"], "passage");
  /** Undefined when these passages failed, and the embedder then proved to be working. */
  const attempt = (some: Unembedded[]) =>
    embed(some).catch(async (error: unknown) => {
      if (error instanceof ServerBusy) throw error;
      await checkWorking();
      return undefined;
    });
  const whole = await attempt(passages);
  if (whole) return whole;
  const vectors: (Float32Array | null)[] = [];
  // One failure may have been the network's, or a worker's that was killed.
  for (const passage of passages)
    vectors.push(...((await attempt([passage])) ?? (await attempt([passage])) ?? [null]));
  return vectors;
}
