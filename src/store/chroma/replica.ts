import { createHash, randomBytes } from "node:crypto";
import { join } from "node:path";
import type { Hit } from "../keywords.js";
import { tryLock } from "../lock.js";
import type { Store } from "../store.js";
import { signed, unit } from "../vector-math.js";
import type { Space } from "../vectors.js";
import { type Chroma, Outage } from "./client.js";

/** A collection. It holds the vectors with ids above `after`, up to the next shard's `after`. */
interface Shard {
  collection: string;
  after: number;
  /** Those deleted since count too, as they stay in its graph. */
  added: number;
}

/** How far Chroma has been fed. */
export interface Feed {
  /** Names the server, the library and the space: for any other, the feed starts afresh. */
  target: string;
  shards: Shard[];
  /** They hold every vector up to this id. */
  through: number;
  /** How many vectors the library had deleted when the feed began. */
  droppedBefore: number;
}

/** As one collection grows, each addition costs more and each query misses more. This size holds both steady. */
const SHARD_VECTORS = 2 ** 17;
/** Large batches are quicker, but Chroma's log keeps the size of the largest, which a small library would notice. */
const BATCH = { least: 250, most: 1000, shareOfFed: 1 / 16 };
const QUERY_TIMEOUT_MS = 3000;

/** A copy in Chroma of one space's vectors, under their ids and with nothing else. It can always be rebuilt. */
export class ChromaReplica {
  /** Whether this connection has checked the shards: they may have been deleted, or damaged by a kill. */
  private isChecked = false;

  constructor(
    private readonly store: Store,
    private readonly chroma: Chroma,
    /** The same for a private server on any port. */
    private readonly serverName: string,
    private readonly shardVectors = SHARD_VECTORS,
  ) {}

  /** The id up to which Chroma has the space's vectors, if it has any. */
  fedThrough(space: Space): number | undefined {
    return currentFeed(this.store, this.serverName, space)?.through;
  }

  /** Has the next `catchUp` check the server and the shards again. */
  doubt(): void {
    this.isChecked = false;
  }

  /** Sends what has changed. Does nothing while another process is doing so. `signal` stops it between batches. */
  async catchUp(signal: AbortSignal): Promise<void> {
    if (!this.isChecked) await this.chroma.ping();
    const space = this.store.vectors.servingSpace();
    const unlock = space && tryLock(join(this.store.folder, "chroma-feed.lock"));
    if (!unlock) return;
    try {
      const feed = currentFeed(this.store, this.serverName, space) ?? (await this.startAfresh(space));
      if (!this.isChecked) await this.dropDamaged(space, feed, signal);
      this.isChecked = true;
      await this.sendDeletions(space, feed, signal);
      await this.sendAdditions(space, feed, signal);
    } finally {
      unlock();
    }
  }

  /** The vectors nearest to `query`, best first. A few may have been deleted since. */
  async nearest(space: Space, query: Float32Array, limit: number): Promise<Hit[]> {
    const { shards } = currentFeed(this.store, this.serverName, space)!;
    const hits = await Promise.all(
      shards.map(({ collection }) => this.chroma.nearest(collection, query, limit, QUERY_TIMEOUT_MS)),
    );
    return hits
      .flat()
      .sort((a, b) => b.score - a.score)
      .slice(0, limit);
  }

  private async startAfresh(space: Space): Promise<Feed> {
    const { db, vectors } = this.store;
    const old = db.fact<Feed>("chromaFeed");
    const owner = ownerOf(this.store, this.serverName);
    // A copy of a library must not delete the collections of its original.
    for (const { collection } of old?.target.startsWith(owner) ? old.shards : [])
      await this.chroma.drop(collection);
    const droppedBefore = vectors.countDropped();
    const feed = { target: `${owner}:${space.id}`, shards: [], through: 0, droppedBefore };
    db.setFact("chromaFeed", feed);
    return feed;
  }

  /** Winds the feed back to before the first shard that is not whole. A kill can damage only the one being written. */
  private async dropDamaged(space: Space, feed: Feed, signal: AbortSignal): Promise<void> {
    for (const [i, shard] of feed.shards.entries()) {
      signal.throwIfAborted();
      if (await this.isWhole(space, shard, endOf(feed, shard))) continue;
      const damaged = feed.shards.splice(i);
      feed.through = shard.after;
      this.store.db.setFact("chromaFeed", feed);
      for (const { collection } of damaged) await this.chroma.drop(collection);
      return;
    }
  }

  private async isWhole(space: Space, { collection, after }: Shard, end: number): Promise<boolean> {
    const { vectors } = this.store;
    const check = async () => {
      const [held, expected] = [await this.chroma.count(collection), vectors.countBetween(space, after, end)];
      if (!expected || held < expected) return !expected;
      // Only a query makes Chroma load its index.
      const probe = unit(new Float32Array(signed(vectors.after(space, after, 1)[0]!.vector)));
      return (await this.chroma.nearest(collection, probe, 1)).length > 0;
    };
    // An outage is no reason to rebuild, and a gateway can report one as any error. So it must fail twice, between pings.
    for (let tries = 2; tries > 0; tries--)
      try {
        return await check();
      } catch (error) {
        if (error instanceof Outage) throw error;
        await this.chroma.ping();
      }
    return false;
  }

  private async sendDeletions(space: Space, feed: Feed, signal: AbortSignal): Promise<void> {
    const { vectors, db } = this.store;
    const size = Math.min(BATCH.most, await this.chroma.batchLimit());
    for (let ids = vectors.dropped(size); ids.length; ids = vectors.dropped(size)) {
      for (const shard of [...feed.shards]) {
        signal.throwIfAborted();
        // The last may hold a batch that was sent but not recorded.
        const end = shard === feed.shards.at(-1) ? Infinity : endOf(feed, shard);
        const own = ids.filter((id) => id > shard.after && id <= end);
        if (!own.length) continue;
        const [next] = vectors.after(space, shard.after, 1);
        if (next && next.id <= end) await this.chroma.delete(shard.collection, own);
        else {
          await this.chroma.drop(shard.collection);
          feed.shards = feed.shards.filter((other) => other !== shard);
          db.setFact("chromaFeed", feed);
        }
      }
      vectors.forgetDropped(ids);
    }
  }

  private async sendAdditions(space: Space, feed: Feed, signal: AbortSignal): Promise<void> {
    const { vectors, db } = this.store;
    const most = Math.min(BATCH.most, await this.chroma.batchLimit());
    while (vectors.after(space, feed.through, 1).length) {
      signal.throwIfAborted();
      const shard = await this.shardWithRoom(feed);
      const fed = feed.shards.reduce((sum, { added }) => sum + added, 0);
      const wanted = Math.max(BATCH.least, Math.floor(fed * BATCH.shareOfFed));
      const batch = vectors.after(
        space,
        feed.through,
        Math.min(wanted, most, this.shardVectors - shard.added),
      );
      if (!batch.length) return;
      // A batch may be sent again after a kill and, after a power cut, with other vectors under the same ids.
      await this.chroma.upsert(shard.collection, batch);
      shard.added += batch.length;
      feed.through = batch.at(-1)!.id;
      db.setFact("chromaFeed", feed);
    }
  }

  private async shardWithRoom(feed: Feed): Promise<Shard> {
    const last = feed.shards.at(-1);
    if (last && last.added < this.shardVectors) return last;
    const shard = { collection: `lectern-${randomBytes(8).toString("hex")}`, after: feed.through, added: 0 };
    await this.chroma.create(shard.collection);
    feed.shards.push(shard);
    this.store.db.setFact("chromaFeed", feed);
    return shard;
  }
}

const endOf = ({ shards, through }: Feed, shard: Shard) =>
  shards[shards.indexOf(shard) + 1]?.after ?? through;

export function currentFeed(store: Store, serverName: string, space: Space): Feed | undefined {
  const feed = store.db.fact<Feed>("chromaFeed");
  return feed?.target === `${ownerOf(store, serverName)}:${space.id}` ? feed : undefined;
}

const ownerOf = (store: Store, serverName: string) =>
  createHash("sha256").update(`${serverName}\n${store.folder}`).digest("hex");
