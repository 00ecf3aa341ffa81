import { setImmediate as breathe } from "node:timers/promises";
import { type IdRanges, partsOf, sizeOf } from "./id-ranges.js";
import type { Hit } from "./keywords.js";
import { dot, lengthOf, reachesLength } from "./vector-math.js";
import type { Block, Space, Vectors } from "./vectors.js";

const BLOCK_VECTORS = 4096;
const KEEP_MS = 120_000;
const SLICE_MS = 30;
/** Deleted vectors stay in memory, and are passed over, until there are more than this. */
const MOST_STALE = 200;
/** A smaller part of the library is quickly read again. */
const LEAST_KEPT = 1000;

/** Lets the core answer in between. */
async function forEach(blocks: Iterable<Block>, work: (block: Block) => void): Promise<void> {
  let sliceEnd = performance.now() + SLICE_MS;
  for (const block of blocks) {
    work(block);
    if (performance.now() < sliceEnd) continue;
    await breathe();
    sliceEnd = performance.now() + SLICE_MS;
  }
}

/** The exact nearest, best first. */
export async function nearestIn(blocks: Iterable<Block>, query: Float32Array, limit: number): Promise<Hit[]> {
  const best: Hit[] = [];
  await forEach(blocks, (block) => keepBest(best, limit, block, query));
  return best;
}

function keepBest(best: Hit[], limit: number, { ids, values }: Block, query: Float32Array): void {
  const width = query.length;
  for (let i = 0; i < ids.length; i++) {
    const product = dot(query, values, i * width);
    const bar = best.length === limit ? best[limit - 1]!.score : -Infinity;
    // Most are so far from the query that their first few dimensions make them too long to win.
    if (bar > 0 && reachesLength(values, i * width, width, product / bar)) continue;
    const score = product / lengthOf(values, i * width, width);
    if (score <= bar) continue;
    best.splice(best.findLastIndex((hit) => hit.score >= score) + 1, 0, { id: ids[i]!, score });
    if (best.length > limit) best.pop();
  }
}

/** Scans a space, or a part of it. It keeps the vectors in memory while searches go on. */
export class VectorScan {
  private whole?: { spaceId: number; dropped: number; blocks: Block[] };
  private part?: { ranges: IdRanges; revision: string; blocks: Block[] };
  private forget?: NodeJS.Timeout;

  constructor(private readonly vectors: Vectors) {}

  /** Reads the vectors ahead of a search. */
  load(space: Space): Promise<void> {
    return forEach(this.wholeOf(space).blocks, () => {});
  }

  /** Hits carry the ids of vectors. */
  async nearest(space: Space, query: Float32Array, limit: number): Promise<Hit[]> {
    const { blocks, stale } = this.wholeOf(space);
    const hits = await nearestIn(blocks, query, limit + stale);
    return hits.filter(({ id }) => !stale || this.vectors.has(id)).slice(0, limit);
  }

  /** Hits carry the ids of passages. The vectors are read again unless `ranges` is the very array of the last call. */
  async nearestWithin(space: Space, query: Float32Array, limit: number, ranges: IdRanges): Promise<Hit[]> {
    const { vectors } = this;
    const revision = `${space.id}:${vectors.revision}`;
    this.keepAWhile();
    if (this.part?.ranges === ranges && this.part.revision === revision)
      return nearestIn(this.part.blocks, query, limit);
    const blocks: Block[] = [];
    function* read() {
      for (const part of partsOf(ranges, BLOCK_VECTORS)) {
        blocks.push(vectors.blockOfPassages(space, part));
        yield blocks.at(-1)!;
      }
    }
    const hits = await nearestIn(read(), query, limit);
    if (sizeOf(ranges) >= LEAST_KEPT) this.part = { ranges, revision, blocks };
    return hits;
  }

  /** Up to `stale` of its vectors have been deleted. */
  private wholeOf(space: Space): { blocks: Iterable<Block>; stale: number } {
    const { vectors } = this;
    const dropped = vectors.countDropped();
    if (this.whole?.spaceId !== space.id || dropped - this.whole.dropped > MOST_STALE)
      this.whole = { spaceId: space.id, dropped, blocks: [] };
    const { blocks } = this.whole;
    this.keepAWhile();
    const readNew = () => vectors.blockAfter(space, blocks.at(-1)?.ids.at(-1) ?? 0, BLOCK_VECTORS);
    return { blocks: growing(blocks, readNew), stale: dropped - this.whole.dropped };
  }

  private keepAWhile(): void {
    clearTimeout(this.forget);
    this.forget = setTimeout(() => (this.whole = this.part = undefined), KEEP_MS).unref();
  }
}

/** The blocks, and then those that `readNew` adds to them. Scans that overlap share each block that either reads. */
function* growing(blocks: Block[], readNew: () => Block): Generator<Block> {
  for (let i = 0; ; i++) {
    const block = blocks[i] ?? readNew();
    if (!block.ids.length) return;
    yield (blocks[i] = block);
  }
}
