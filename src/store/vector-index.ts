import { setImmediate as breathe, setTimeout as sleep } from "node:timers/promises";
import type { Host } from "../base/processes/host.js";
import type { SettingsFile } from "../settings/settings-file.js";
import { ChromaConnection, PRIVATE } from "./chroma/connection.js";
import { findChroma } from "./chroma/program.js";
import { type IdRanges, includes, sizeOf } from "./id-ranges.js";
import type { Hit } from "./keywords.js";
import type { Store } from "./store.js";
import { nearestIn, VectorScan } from "./vector-scan.js";
import type { Space } from "./vectors.js";

export interface VectorIndexStatus {
  vectorIndex: "chroma" | "scan";
  /** Why the scan is in use. */
  vectorIndexReason?: string;
}

/** Vectors that Chroma may lack and still serve: the scan covers them. */
const MOST_UNFED = 2000;
/** A part of the library up to this size is scanned. */
const MOST_SCANNED = 20_000;
/** Chroma's filters are slow. So a larger part asks for `spare` times its share of the nearest, and sifts them. */
const SIFTING = { spare: 2, most: 1000 };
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

  /** For the time that a question takes to embed: if the scan is to serve it, reads the vectors. */
  async warm(space: Space): Promise<void> {
    // The question sets out first.
    await breathe();
    if (this.whyScan(space)) await this.scan.load(space);
  }

  /** The ids of the passages nearest to a unit-length query, in the whole library or within `ranges`. */
  async nearest(
    space: Space,
    query: Float32Array,
    limit: number,
    ranges?: IdRanges,
  ): Promise<{ ids: number[]; via: "chroma" | "scan" }> {
    const { vectors, contents } = this.store;
    if (!ranges) {
      const hits = await this.fromChroma(space, query, limit);
      const ids = vectors.passagesUsing(idsOf(hits ?? (await this.scan.nearest(space, query, limit))));
      return { ids, via: hits ? "chroma" : "scan" };
    }
    const size = sizeOf(ranges);
    const asked = Math.ceil((limit * SIFTING.spare * contents.countPassages()) / size);
    const hits = size > MOST_SCANNED && asked <= SIFTING.most && (await this.fromChroma(space, query, asked));
    const inside = vectors.passagesUsing(idsOf(hits || []), -1).filter((id) => includes(ranges, id));
    // Too few are inside when the question is mostly about other parts.
    if (inside.length >= limit) return { ids: inside.slice(0, limit), via: "chroma" };
    return { ids: idsOf(await this.scan.nearestWithin(space, query, limit, ranges)), via: "scan" };
  }

  close(): Promise<void> {
    return this.chroma.close();
  }

  /** Undefined when Chroma cannot serve. */
  private async fromChroma(space: Space, query: Float32Array, limit: number): Promise<Hit[] | undefined> {
    const { state } = this.chroma;
    if (!state?.replica || this.whyScan(space)) {
      if (state) void this.connect();
      return undefined;
    }
    const unfed = this.store.vectors.blockAfter(space, state.replica.fedThrough(space)!, MOST_UNFED);
    try {
      const hits = await Promise.all([
        state.replica.nearest(space, query, limit),
        nearestIn([unfed], query, limit),
      ]);
      const distinct = [...new Map(hits.flat().map((hit) => [hit.id, hit])).values()];
      return distinct.sort((a, b) => b.score - a.score).slice(0, limit);
    } catch (error) {
      this.chroma.recheck(error);
      return undefined;
    }
  }

  private whyScan(space: Space | undefined): string | undefined {
    const { wanted, state } = this.chroma;
    if (!wanted) return "The vectorIndex setting says so.";
    if (!space) return "There are no vectors yet.";
    if (state?.fault) return state.fault;
    if (!state?.replica) return state ? "Chroma is starting." : "Chroma has not been started.";
    const through = state.replica.fedThrough(space);
    if (through === undefined || this.store.vectors.after(space, through + MOST_UNFED, 1).length)
      return "Chroma is catching up.";
    return undefined;
  }
}

const idsOf = (hits: Hit[]) => hits.map(({ id }) => id);

function isChromaInstalled(): boolean {
  try {
    return Boolean(findChroma());
  } catch {
    return false;
  }
}
