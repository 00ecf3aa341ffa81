import { existsSync } from "node:fs";
import { serially } from "../../base/async.js";
import { messageOf } from "../../base/errors.js";
import type { Host } from "../../base/processes/host.js";
import type { SettingsFile } from "../../settings/settings-file.js";
import type { Store } from "../store.js";
import type { Space } from "../vectors.js";
import { Chroma, type ChromaAddress } from "./client.js";
import { ChromaReplica, currentFeed } from "./replica.js";
import { chromaFolder, type ChromaServer, privateChroma } from "./server.js";

/** The name of the library's own server, on whatever port. */
export const PRIVATE = "private";
/** The wait after a failure doubles from the first to the longest. */
const RETRY_MS = { first: 1000, longest: 30_000 };

/** This process's link to the Chroma that the settings name: it starts, feeds, restarts and rebuilds it. */
export class ChromaConnection {
  private readonly closing = new AbortController();
  /** Set from the first attempt on. */
  private link?: {
    name: string;
    server?: ChromaServer;
    replica?: ChromaReplica;
    fault?: string;
    waitMs?: number;
    /** Set while it waits to try again. */
    retry?: NodeJS.Timeout;
  };

  constructor(
    private readonly store: Store,
    private readonly settings: SettingsFile,
    private readonly host: Host,
  ) {}

  /** Undefined when the settings want no Chroma. */
  get wanted(): string | undefined {
    const { vectorIndex, chromaUrl, chromaTenant, chromaDatabase } = this.settings.current;
    if (vectorIndex === "scan") return undefined;
    return chromaUrl ? [chromaUrl, chromaTenant, chromaDatabase].join(" ") : PRIVATE;
  }

  /** Undefined until this process has tried the server that is wanted now. */
  get state(): { replica?: ChromaReplica; fault?: string } | undefined {
    return this.link?.name === this.wanted ? this.link : undefined;
  }

  /** Whether Chroma has something to be told, by the library's record of what it was sent. */
  get isBehind(): boolean {
    const { vectors } = this.store;
    const [space, name] = [vectors.servingSpace(), this.wanted];
    if (!space || !name) return false;
    const lost = name === PRIVATE && !existsSync(chromaFolder(this.store));
    const through = lost ? 0 : (currentFeed(this.store, name, space)?.through ?? 0);
    return vectors.after(space, through, 1).length > 0 || vectors.dropped(1).length > 0;
  }

  /** Starts Chroma or attaches to it, and sends it what it lacks. Its faults show in `state` alone. */
  readonly connect = serially(async () => {
    if (this.closing.signal.aborted) return this.disconnect();
    if (!this.state) await this.disconnect();
    const name = this.wanted;
    if (!name || !this.store.vectors.servingSpace()) return;
    const link = (this.link ??= { name });
    if (link.retry) return;
    // A server that was working may just have lost its owner, and a new one may find its files damaged.
    for (let tries = link.replica ? 3 : 2; tries > 0 && !this.closing.signal.aborted; tries--) {
      const isNew = !link.replica;
      try {
        const replica = link.replica ?? (await this.open(name, link));
        await replica.catchUp(this.closing.signal);
        Object.assign(link, { replica, fault: undefined, waitMs: undefined });
        return;
      } catch (error) {
        if (this.closing.signal.aborted) return;
        link.replica = undefined;
        link.fault = faultOf(error);
        await link.server?.stop({ discard: isNew });
      }
    }
    link.waitMs = Math.min((link.waitMs ?? 0) * 2 || RETRY_MS.first, RETRY_MS.longest);
    link.retry = setTimeout(() => {
      link.retry = undefined;
      // Another's server comes back by itself. Ours has failed to start, and is tried when it is next needed.
      if (name !== PRIVATE) this.connect().catch(() => {});
    }, link.waitMs).unref();
  });

  /** For a replica that has failed a query. It may only have been busy, so it is checked before it is restarted. */
  recheck(error: unknown): void {
    if (this.link) this.link.fault = faultOf(error);
    this.link?.replica?.doubt();
    this.connect().catch(() => {});
  }

  /** Waits for the batch in flight, since a kill in the middle of one can damage the collection, but for no more. */
  close(): Promise<void> {
    this.closing.abort();
    return this.connect();
  }

  private async open(name: string, link: { server?: ChromaServer }): Promise<ChromaReplica> {
    const { store, host, settings } = this;
    await link.server?.stop();
    const { chromaUrl: url, chromaTenant: tenant, chromaDatabase: database } = settings.current;
    let address: ChromaAddress = { url, tenant, database, token: process.env.CHROMA_API_KEY?.trim() };
    if (name === PRIVATE) {
      const startEmpty = isWorthRebuilding(store, store.vectors.servingSpace()!);
      address = link.server = await privateChroma({ store, host, signal: this.closing.signal, startEmpty });
    }
    return new ChromaReplica(store, await Chroma.connect(address), name);
  }

  private async disconnect(): Promise<void> {
    const server = this.link?.server;
    clearTimeout(this.link?.retry);
    this.link = undefined;
    await server?.stop();
  }
}

const faultOf = (error: unknown) => `Chroma is unavailable: ${messageOf(error).replace(/\.$/, "")}.`;

/** Chroma keeps deleted vectors and collections on disk. Only an empty folder is rid of them. */
function isWorthRebuilding(store: Store, space: Space): boolean {
  const feed = currentFeed(store, PRIVATE, space);
  if (!feed) return true;
  const dropped = store.vectors.countDropped() - feed.droppedBefore;
  return dropped > 0 && dropped * 4 >= store.contents.countPassages();
}
