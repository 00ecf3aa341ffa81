import type { Hit } from "./keywords.js";
import { cosine, signed } from "./vector-math.js";
import type { Space, StoredVector, Vectors } from "./vectors.js";

const BLOCK_VECTORS = 4096;
const KEEP_MS = 120_000;

/** Vectors side by side in memory. */
interface Block {
  ids: number[];
  values: Int8Array;
}

export function blockOf(vectors: StoredVector[]): Block {
  const width = vectors[0]?.vector.length ?? 0;
  const values = new Int8Array(vectors.length * width);
  vectors.forEach(({ vector }, i) => values.set(signed(vector), i * width));
  return { ids: vectors.map(({ id }) => id), values };
}

/** The exact nearest, best first. */
export function nearestIn(blocks: Block[], query: Float32Array, limit: number): Hit[] {
  const best: Hit[] = [];
  for (const { ids, values } of blocks)
    for (let i = 0; i < ids.length; i++) {
      const score = cosine(query, values, i * query.length);
      if (best.length === limit && score <= best[limit - 1]!.score) continue;
      best.splice(best.findLastIndex((hit) => hit.score >= score) + 1, 0, { id: ids[i]!, score });
      if (best.length > limit) best.pop();
    }
  return best;
}

/** Scans a whole space. It keeps the vectors in memory while searches go on, and reads only the new ones. */
export class VectorScan {
  private blocks: Block[] = [];
  private version = "";
  private forget?: NodeJS.Timeout;

  constructor(private readonly vectors: Vectors) {}

  /** Hits carry the ids of vectors. */
  nearest(space: Space, query: Float32Array, limit: number): Hit[] {
    const version = `${space.id}:${this.vectors.countDropped()}`;
    if (version !== this.version) [this.version, this.blocks] = [version, []];
    const readNew = () => this.vectors.after(space, this.blocks.at(-1)?.ids.at(-1) ?? 0, BLOCK_VECTORS);
    for (let fresh = readNew(); fresh.length; fresh = readNew()) this.blocks.push(blockOf(fresh));
    clearTimeout(this.forget);
    this.forget = setTimeout(() => (this.blocks = []), KEEP_MS).unref();
    return nearestIn(this.blocks, query, limit);
  }
}
