import { createHash, randomBytes } from "node:crypto";
import { join } from "node:path";
import type { ChromaClient, Collection } from "chromadb";
import { tryLock } from "../lock.js";
import type { Store } from "../store.js";
import { signed, unit } from "../vector-math.js";
import type { Space } from "../vectors.js";
import type { ChromaAddress } from "./server.js";

/** How far Chroma has been fed. */
export interface Feed {
  /** Names the server, the library and the space: for any other, the collection starts afresh. */
  target: string;
  collection: string;
  /** It holds every vector up to this id. */
  through: number;
  /** How many vectors the library had deleted when the collection was made. */
  droppedBefore: number;
}

const BATCH = 1000;
const REQUEST_TIMEOUT_MS = 60_000;
const QUERY_TIMEOUT_MS = 3000;
/** The vectors have unit length, so the inner product is their cosine. */
const HNSW = { space: "ip", ef_search: 200 } as const;

/** A copy in Chroma of one space's vectors, under their ids and with nothing else. It can always be rebuilt. */
export class ChromaReplica {
  private collection?: Collection;
  /** The name of the collection that this connection has found whole. */
  private checked?: string;

  private constructor(
    private readonly store: Store,
    private readonly client: ChromaClient,
    /** The same for a private server on any port. */
    private readonly serverName: string,
  ) {}

  static async connect(
    store: Store,
    { url, tenant, database, token }: ChromaAddress,
    serverName: string,
  ): Promise<ChromaReplica> {
    const { ChromaClient } = await import("chromadb");
    const { hostname, port, protocol } = new URL(url);
    const ssl = protocol === "https:";
    const headers = token ? { "x-chroma-token": token } : undefined;
    const client = new ChromaClient({
      host: hostname,
      port: Number(port) || (ssl ? 443 : 80),
      ssl,
      tenant,
      database,
      headers,
    });
    await within(REQUEST_TIMEOUT_MS, client.heartbeat());
    return new ChromaReplica(store, client, serverName);
  }

  /** The id up to which Chroma has the space's vectors, if it has any. */
  fedThrough(space: Space): number | undefined {
    return currentFeed(this.store, this.serverName, space)?.through;
  }

  /** Sends what has changed. Does nothing while another process is doing so. `signal` stops it between batches. */
  async catchUp(signal: AbortSignal): Promise<void> {
    const space = this.store.vectors.servingSpace();
    const unlock = space && tryLock(join(this.store.folder, "chroma-feed.lock"));
    if (!unlock) return;
    try {
      const feed = currentFeed(this.store, this.serverName, space);
      const trusted = feed && (this.checked === feed.collection || (await this.isWhole(space, feed)));
      const usable = trusted ? feed : await this.startAfresh(space);
      this.checked = usable.collection;
      await this.send(space, usable, signal);
    } finally {
      unlock();
    }
  }

  /** The ids of the vectors nearest to `query`. A few may have been deleted since. */
  async nearest(space: Space, query: Float32Array, limit: number): Promise<number[]> {
    const collection = await this.open(currentFeed(this.store, this.serverName, space)!);
    const { ids } = await within(
      QUERY_TIMEOUT_MS,
      collection.query({ queryEmbeddings: [[...query]], nResults: limit, include: [] }),
    );
    return ids[0]!.map(Number);
  }

  /** Checked once for each connection: the folder may have been deleted, or damaged by a kill. */
  private async isWhole(space: Space, feed: Feed): Promise<boolean> {
    try {
      const collection = await this.open(feed);
      const expected = this.store.vectors.countThrough(space, feed.through);
      if ((await within(REQUEST_TIMEOUT_MS, collection.count())) < expected) return false;
      // Only a query makes Chroma load its index.
      const [probe] = this.store.vectors.after(space, 0, 1);
      const query = probe && { queryEmbeddings: [embeddingOf(probe.vector)], nResults: 1, include: [] };
      return (
        !expected || !query || (await within(REQUEST_TIMEOUT_MS, collection.query(query))).ids[0]!.length > 0
      );
    } catch (error) {
      this.collection = undefined;
      // An outage is no reason to rebuild.
      if ((error as Error).name === "ChromaConnectionError" || error instanceof TimedOut) throw error;
      return false;
    }
  }

  private async startAfresh(space: Space): Promise<Feed> {
    const old = this.store.db.fact<Feed>("chromaFeed");
    const owner = ownerOf(this.store, this.serverName);
    // A copy of a library must not delete the collection of its original.
    if (old?.target.startsWith(owner))
      await within(REQUEST_TIMEOUT_MS, this.client.deleteCollection({ name: old.collection })).catch(
        () => {},
      );
    const feed = {
      target: `${owner}:${space.id}`,
      collection: `lectern-${randomBytes(8).toString("hex")}`,
      through: 0,
      droppedBefore: this.store.vectors.countDropped(),
    };
    const creating = this.client.createCollection({
      name: feed.collection,
      embeddingFunction: null,
      configuration: { hnsw: HNSW },
    });
    this.collection = await within(REQUEST_TIMEOUT_MS, creating);
    this.store.db.setFact("chromaFeed", feed);
    this.store.vectors.forgetDropped(this.store.vectors.dropped(-1));
    return feed;
  }

  private async send(space: Space, feed: Feed, signal: AbortSignal): Promise<void> {
    const { vectors, db } = this.store;
    const collection = await this.open(feed);
    for (let ids = vectors.dropped(BATCH); ids.length; ids = vectors.dropped(BATCH)) {
      signal.throwIfAborted();
      await within(REQUEST_TIMEOUT_MS, collection.delete({ ids: ids.map(String) }));
      vectors.forgetDropped(ids);
    }
    for (
      let batch = vectors.after(space, feed.through, BATCH);
      batch.length;
      batch = vectors.after(space, feed.through, BATCH)
    ) {
      signal.throwIfAborted();
      const records = {
        ids: batch.map(({ id }) => String(id)),
        embeddings: batch.map(({ vector }) => embeddingOf(vector)),
      };
      // A batch may be sent again after a kill and, after a power cut, with other vectors under the same ids.
      await within(REQUEST_TIMEOUT_MS, collection.upsert(records));
      feed.through = batch.at(-1)!.id;
      db.setFact("chromaFeed", feed);
    }
  }

  private async open({ collection: name }: Feed): Promise<Collection> {
    if (this.collection?.name !== name)
      this.collection = await within(REQUEST_TIMEOUT_MS, this.client.getCollection({ name }));
    return this.collection;
  }
}

export function currentFeed(store: Store, serverName: string, space: Space): Feed | undefined {
  const feed = store.db.fact<Feed>("chromaFeed");
  return feed?.target === `${ownerOf(store, serverName)}:${space.id}` ? feed : undefined;
}

const ownerOf = (store: Store, serverName: string) =>
  createHash("sha256").update(`${serverName}\n${store.folder}`).digest("hex");

const embeddingOf = (stored: Uint8Array) => [...unit(new Float32Array(signed(stored)))];

class TimedOut extends Error {}

/** The client takes no signal for a single call. */
function within<T>(ms: number, request: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new TimedOut(`no answer for ${ms / 1000} seconds`)), ms).unref();
    request.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
