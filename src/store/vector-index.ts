import { setTimeout as sleep } from "node:timers/promises";
import type { Host } from "../base/processes/host.js";
import type { SettingsFile } from "../settings/settings-file.js";
import { ChromaConnection, PRIVATE } from "./chroma/connection.js";
import { findChroma } from "./chroma/program.js";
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
const CHECK_MS = 10_000;

/** Finds nearest vectors through Chroma when it can, and by an exact scan when it cannot. Chroma's faults never fail a call. */
export class VectorIndex {
  private readonly scan: VectorScan;
  private readonly chroma: ChromaConnection;

  constructor(
    private readonly store: Store,
    settings: SettingsFile,
    host: Host,
  ) {
    this.scan = new VectorScan(store.vectors);
    this.chroma = new ChromaConnection(store, settings, host);
  }

  /** What serves this process's next search. */
  get status(): VectorIndexStatus {
    const reason = this.whyScan(this.store.vectors.servingSpace());
    return reason ? { vectorIndex: "scan", vectorIndexReason: reason } : { vectorIndex: "chroma" };
  }

  /** What would serve once connected. The library's own Chroma is started only if the record leaves a doubt. */
  async check(): Promise<VectorIndexStatus> {
    const { wanted, state, isBehind } = this.chroma;
    if (wanted === PRIVATE && !state && !isBehind && this.store.vectors.servingSpace() && isChromaInstalled())
      return { vectorIndex: "chroma" };
    await Promise.race([this.connect(), sleep(CHECK_MS, undefined, { ref: false })]);
    return this.status;
  }

  /** Starts Chroma or attaches to it, and sends it what it lacks. Until this is called, searches scan. */
  connect(): Promise<void> {
    // Unreadable settings are reported by whichever call needs them next.
    return this.chroma.connect().catch(() => {});
  }

  /** Like `connect`, but spares starting Chroma when there is nothing to send. */
  async catchUp(): Promise<void> {
    if (this.chroma.isBehind) await this.connect();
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
    const { state } = this.chroma;
    if (state?.replica && !this.whyScan(space)) {
      const unfed = blockOf(vectors.after(space, state.replica.fedThrough(space)!, MOST_UNFED));
      try {
        const found = new Set([
          ...(await state.replica.nearest(space, query, limit)),
          ...idsOf(nearestIn([unfed], query, limit)),
        ]);
        return { ids: vectors.passagesUsing([...found]), via: "chroma" };
      } catch {
        this.chroma.reconnect();
      }
    } else if (state) void this.connect();
    return { ids: vectors.passagesUsing(idsOf(this.scan.nearest(space, query, limit))), via: "scan" };
  }

  close(): Promise<void> {
    return this.chroma.close();
  }

  private whyScan(space: Space | undefined): string | undefined {
    const { wanted, state } = this.chroma;
    if (!wanted) return "The vectorIndex setting says so.";
    if (!space) return "There are no vectors yet.";
    if (!state?.replica)
      return state?.fault ?? (state ? "Chroma is starting." : "Chroma has not been started.");
    const through = state.replica.fedThrough(space);
    if (through === undefined || this.store.vectors.after(space, through + MOST_UNFED, 1).length)
      return "Chroma is catching up.";
    return undefined;
  }
}

function isChromaInstalled(): boolean {
  try {
    return Boolean(findChroma());
  } catch {
    return false;
  }
}
