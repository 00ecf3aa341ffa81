import type { ChromaClient, Collection } from "chromadb";
import { messageOf } from "../../base/errors.js";
import type { Hit } from "../keywords.js";
import { signed, unit } from "../vector-math.js";
import type { StoredVector } from "../vectors.js";

export interface ChromaAddress {
  url: string;
  tenant: string;
  database: string;
  token?: string;
}

const REQUEST_TIMEOUT_MS = 60_000;
/**
 * The vectors have unit length, so the inner product is their cosine. A question lies far from every passage, and needs
 * a wide search to reach a recall of 0.98. Until Chroma saves its graph, it keeps a second copy of each new vector.
 */
const HNSW = { space: "ip", ef_construction: 128, ef_search: 600, sync_threshold: 250 } as const;

/** The server is away, or turns this client away. That says nothing of what it holds. */
export class Outage extends Error {}

const BAD_TOKEN = "the token is missing or wrong: give it in CHROMA_API_KEY";
const OUTAGES: Record<string, string> = {
  ChromaConnectionError: "the connection was lost",
  ChromaRateLimitError: "the server is getting too many requests",
  ChromaAuthError: BAD_TOKEN,
  ChromaForbiddenError: "the token does not allow this tenant and database",
};

/** One database on a Chroma server: collections of vectors under numeric ids. Every request has a time limit. */
export class Chroma {
  private readonly collections = new Map<string, Collection>();

  private constructor(
    private readonly client: ChromaClient,
    private readonly address: ChromaAddress,
  ) {}

  static async connect(address: ChromaAddress): Promise<Chroma> {
    const { url, tenant, database, token } = address;
    const { hostname: host, port, protocol, pathname, username, password } = new URL(url);
    if (pathname !== "/" || username || password)
      throw new Outage("chromaUrl can hold only a scheme, a host and a port");
    if (token && /[^ -~]/.test(token)) throw new Outage("CHROMA_API_KEY holds characters that no token has");
    const { ChromaClient } = await import("chromadb");
    const ssl = protocol === "https:";
    const client = new ChromaClient({
      host,
      port: Number(port) || (ssl ? 443 : 80),
      ssl,
      tenant,
      database,
      ...requestOptions(address),
    });
    return new Chroma(client, address);
  }

  /** Not through the client, which hides why a connection failed: a refused certificate, say. */
  async ping(): Promise<void> {
    const { headers, fetchOptions } = requestOptions(this.address);
    const signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
    const url = new URL("/api/v2/heartbeat", this.address.url);
    try {
      const response = await fetch(url, { ...fetchOptions, headers, signal });
      await response.arrayBuffer();
      if (!response.ok)
        throw new Error([401, 403].includes(response.status) ? BAD_TOKEN : `it answered ${response.status}`);
    } catch (error) {
      throw new Outage(`${url.origin}: ${messageOf(error)}`);
    }
  }

  /** The most vectors that one request may hold. */
  async batchLimit(): Promise<number> {
    const limit = await within(this.client.getMaxBatchSize());
    return limit > 0 ? limit : Infinity;
  }

  async create(name: string): Promise<void> {
    const creating = this.client.createCollection({
      name,
      embeddingFunction: null,
      configuration: { hnsw: HNSW },
    });
    this.collections.set(name, await within(creating));
  }

  /** One that is gone already, or too damaged to be deleted, is passed over. */
  async drop(name: string): Promise<void> {
    this.collections.delete(name);
    await within(this.client.deleteCollection({ name })).catch((error: unknown) => {
      if (error instanceof Outage) throw error;
    });
  }

  async count(name: string): Promise<number> {
    this.collections.delete(name);
    return within((await this.open(name)).count());
  }

  async upsert(name: string, vectors: StoredVector[]): Promise<void> {
    const ids = vectors.map(({ id }) => String(id));
    const embeddings = vectors.map(({ vector }) => Array.from(unit(new Float32Array(signed(vector)))));
    await within((await this.open(name)).upsert({ ids, embeddings }));
  }

  async delete(name: string, ids: number[]): Promise<void> {
    await within((await this.open(name)).delete({ ids: ids.map(String) }));
  }

  async nearest(name: string, query: Float32Array, limit: number, timeoutMs?: number): Promise<Hit[]> {
    const collection = await this.open(name, timeoutMs);
    const { ids, distances } = await within(
      collection.query({ queryEmbeddings: [Array.from(query)], nResults: limit, include: ["distances"] }),
      timeoutMs,
    );
    return ids[0]!.map((id, i) => ({ id: Number(id), score: 1 - distances[0]![i]! }));
  }

  private async open(name: string, timeoutMs?: number): Promise<Collection> {
    const collection =
      this.collections.get(name) ?? (await within(this.client.getCollection({ name }), timeoutMs));
    this.collections.set(name, collection);
    return collection;
  }
}

/** Chroma's cloud reads the first header, and gateways the second. A redirect would take the token elsewhere. */
const requestOptions = ({ token }: ChromaAddress) => ({
  headers: token ? { "x-chroma-token": token, authorization: `Bearer ${token}` } : undefined,
  fetchOptions: { redirect: "manual" as const },
});

/** The client takes no signal for a single call. */
function within<T>(request: Promise<T>, ms = REQUEST_TIMEOUT_MS): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Outage(`no answer for ${ms / 1000} seconds`)), ms).unref();
    const fail = (error: Error) => reject(OUTAGES[error.name] ? new Outage(OUTAGES[error.name]) : error);
    request.then(resolve, fail).finally(() => clearTimeout(timer));
  });
}
