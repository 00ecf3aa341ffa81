import { existsSync } from "node:fs";
import { serially } from "../base/async.js";
import { messageOf } from "../base/errors.js";
import type { Host } from "../base/processes/host.js";
import type { SettingsFile } from "../settings/settings-file.js";
import { ChromaReplica, currentFeed } from "./chroma/replica.js";
import { chromaFolder, type ChromaServer, privateChroma } from "./chroma/server.js";
import type { IdRanges } from "./keywords.js";
import type { Store } from "./store.js";
import { blockOf, nearestIn, VectorScan } from "./vector-scan.js";
import type { Space } from "./vectors.js";

export interface VectorIndexStatus {
  vectorIndex: "chroma" | "scan";
  /** Why the scan is in use. */
  vectorIndexReason?: string;
}

/** Vectors that Chroma may lack and still serve: the scan covers them. */
const MOST_UNFED = 2000;
const RETRY_AFTER_MS = 30_000;

/** Finds nearest vectors through Chroma when it can, and by an exact scan when it cannot. Chroma's faults never fail a call. */
export class VectorIndex {
  private readonly scan: VectorScan;
  private readonly closing = new AbortController();
  private server?: ChromaServer;
  private serverName?: string;
  private replica?: ChromaReplica;
  private fault?: { reason: string; at: number };

  constructor(
    private readonly store: Store,
    private readonly settings: SettingsFile,
    private readonly host: Host,
  ) {
    this.scan = new VectorScan(store.vectors);
  }

  get status(): VectorIndexStatus {
    const reason = this.whyScan(this.store.vectors.servingSpace());
    return reason ? { vectorIndex: "scan", vectorIndexReason: reason } : { vectorIndex: "chroma" };
  }

  /** Starts Chroma or attaches to it, and sends it what it lacks. Until this is called, searches scan. */
  readonly connect = serially(async () => {
    if (this.serverName !== this.wantedServer) await this.disconnect();
    if (!this.wantedServer || this.closing.signal.aborted) return;
    if (this.fault && Date.now() - this.fault.at < RETRY_AFTER_MS) return;
    // A server that was working gets a second try at once: its owner may just have quit.
    for (let tries = this.replica ? 2 : 1; tries > 0; tries--) {
      try {
        const replica = this.replica ?? (await this.open());
        const space = this.store.vectors.servingSpace();
        if (space) await replica.catchUp(space);
        [this.replica, this.fault] = [replica, undefined];
        return;
      } catch (error) {
        await this.disconnect();
        this.fault = { reason: `Chroma is unavailable: ${messageOf(error)}.`, at: Date.now() };
      }
    }
  });

  /** Like `connect`, but spares starting Chroma when there is nothing to send. */
  async catchUp(): Promise<void> {
    const { vectors } = this.store;
    const space = vectors.servingSpace();
    if (!space || !this.wantedServer) return;
    const lost = !this.settings.current.chromaUrl && !existsSync(chromaFolder(this.store));
    const through = lost ? 0 : (currentFeed(this.store, this.wantedServer, space)?.through ?? 0);
    if (vectors.after(space, through, 1).length || vectors.dropped(1).length) await this.connect();
  }

  /** The ids of the passages nearest to a unit-length query, in the whole library or within `ranges`. */
  async nearest(
    space: Space,
    query: Float32Array,
    limit: number,
    ranges?: IdRanges,
  ): Promise<{ ids: number[]; via: "chroma" | "scan" }> {
    const { vectors } = this.store;
    const idsOf = (hits: { id: number }[]) => hits.map(({ id }) => id);
    // Chroma's filters are slower than scanning the part.
    if (ranges)
      return {
        ids: idsOf(nearestIn([blockOf(vectors.ofPassages(space, ranges))], query, limit)),
        via: "scan",
      };
    if (this.replica && !this.whyScan(space)) {
      const unfed = blockOf(vectors.after(space, this.replica.fedThrough(space)!, MOST_UNFED));
      try {
        const found = new Set([
          ...(await this.replica.nearest(space, query, limit)),
          ...idsOf(nearestIn([unfed], query, limit)),
        ]);
        return { ids: vectors.passagesUsing([...found]), via: "chroma" };
      } catch {
        this.replica = undefined;
      }
    }
    if (this.serverName) void this.connect();
    return { ids: vectors.passagesUsing(idsOf(this.scan.nearest(space, query, limit))), via: "scan" };
  }

  async close(): Promise<void> {
    this.closing.abort();
    // Waits for a write in flight, since a kill in the middle of one can damage the collection.
    await this.connect();
    await this.disconnect();
  }

  private get wantedServer(): string | undefined {
    const { vectorIndex, chromaUrl, chromaTenant, chromaDatabase } = this.settings.current;
    if (vectorIndex === "scan") return undefined;
    return chromaUrl ? [chromaUrl, chromaTenant, chromaDatabase].join(" ") : "private";
  }

  private whyScan(space: Space | undefined): string | undefined {
    if (!this.wantedServer) return "The vectorIndex setting says so.";
    if (!this.replica || this.serverName !== this.wantedServer)
      return this.fault?.reason ?? "Chroma has not started yet.";
    if (!space) return undefined;
    const through = this.replica.fedThrough(space);
    if (through === undefined || this.store.vectors.after(space, through + MOST_UNFED, 1).length)
      return "Chroma is catching up.";
    return undefined;
  }

  private async open(): Promise<ChromaReplica> {
    await this.disconnect();
    const { chromaUrl: url, chromaTenant: tenant, chromaDatabase: database } = this.settings.current;
    this.serverName = this.wantedServer!;
    if (url)
      return ChromaReplica.connect(
        this.store,
        { url, tenant, database, token: process.env.CHROMA_API_KEY },
        this.serverName,
      );
    this.server = await privateChroma(this.store, this.host, this.closing.signal);
    return ChromaReplica.connect(this.store, this.server, this.serverName);
  }

  private async disconnect(): Promise<void> {
    const { server } = this;
    this.server = this.replica = this.fault = undefined;
    await server?.stop();
  }
}
