import { setTimeout as sleep } from "node:timers/promises";
import { inParallel } from "../base/async.js";
import { workerCount } from "../base/processes/capacity.js";
import type { Host } from "../base/processes/host.js";
import { Pool } from "../base/processes/pool.js";
import type { FileRecord } from "../store/files.js";
import { chunkingName } from "./chunk.js";
import { IndexingLock } from "./indexing-lock.js";
import { forget } from "./membership.js";
import type * as ReadWorker from "./read-worker.js";
import { Reader } from "./reader.js";
import { deleteGone, type Plan, reconcile } from "./reconcile.js";
import { outcomes, type SyncReport } from "./report.js";
import type { Follow } from "./scan.js";
import { Vectorizer, type VectorizerParts } from "./vectorizer.js";

export interface SyncOptions {
  /** Only these paths and what is inside them. The default is everything. */
  paths?: string[];
  /** Tried on each locked PDF, and never stored. */
  password?: string;
  /** Read failed files again although they have not changed. */
  retry?: boolean;
  /** Files that the user named: they are retried, and downloaded if they are in the cloud. */
  named?: string[];
  /** For changes just saved. Small files among them go ahead of a long job. */
  urgent?: boolean;
}

interface IndexerParts extends VectorizerParts {
  host: Host;
  /** Called whenever the state of some file may have changed. */
  onChange: () => void;
}

interface Job extends SyncOptions {
  signal: AbortSignal;
  /** The files whose text it has changed. */
  changed: Set<string>;
}

const PARSER_SILENCE_MS = 120_000;
const PARSER_IDLE_MS = 30_000;
const SMALL_FILE_BYTES = 2 ** 20;
const STILL_MS = 1000;

/**
 * Brings the library up to date with the disk: text first, then vectors, then OCR. Each step is recorded as
 * it ends, so a job can be killed at any moment and the next one does only what is left. Jobs may overlap.
 */
export class Indexer {
  readonly vectorizer: Vectorizer;
  /** Set by whoever watches the folders. */
  follow?: Follow;
  private readonly pool: Pool<typeof ReadWorker>;
  private readonly reader: Reader;
  private readonly lock: IndexingLock;
  private readonly jobs = new Set<Promise<unknown>>();
  private readonly closing = new AbortController();
  private stopping = new AbortController();

  constructor(private readonly parts: IndexerParts) {
    const { store, settings, host, activity } = parts;
    this.pool = new Pool(host, {
      module: "ingest/read-worker",
      size: workerCount(),
      silenceMs: PARSER_SILENCE_MS,
      idleMs: PARSER_IDLE_MS,
      overtaking: true,
      background: true,
    });
    this.reader = new Reader(store, settings, this.pool);
    this.vectorizer = new Vectorizer(parts, () => this.paused);
    this.lock = new IndexingLock(store.folder, activity, () => store.erase());
  }

  get busy(): boolean {
    return this.jobs.size > 0;
  }

  get paused(): boolean {
    return this.stopping.signal.aborted;
  }

  /** Stops every sync. They reject with an `AbortError`, and what they left is found by the next one. */
  pause(): void {
    this.stopping.abort();
    void this.pool.stop();
  }

  resume(): void {
    if (this.paused) this.stopping = new AbortController();
  }

  /** For a user who asked: a model that failed a moment ago is tried again at once. */
  async sync(options: SyncOptions = {}): Promise<SyncReport> {
    const { vectorizer } = this;
    const embeddedBefore = vectorizer.embedded;
    vectorizer.retryNow();
    const job = { ...options, signal: this.stopping.signal, changed: new Set<string>() };
    const keywordReadyMs = await this.run(job);
    return {
      files: outcomes(this.parts.store.files, options.paths, job.changed),
      embedded: vectorizer.embedded - embeddedBefore,
      keywordReadyMs,
      notices: vectorizer.notices,
    };
  }

  /** A sync that nobody waits for. */
  async syncQuietly(options: SyncOptions = {}): Promise<void> {
    await this.run({ ...options, signal: this.stopping.signal, changed: new Set() });
  }

  /** Takes folders and files out of the library, beyond recovery, and returns the files that were in them. */
  remove(paths: string[]): Promise<string[]> {
    const { store } = this.parts;
    return this.exclusively(this.closing.signal, async () => {
      const removed = await forget(store, paths);
      // Now, and not when some long job ends.
      await store.erase();
      return removed;
    });
  }

  async close(): Promise<void> {
    this.closing.abort();
    this.stopping.abort();
    await Promise.allSettled([this.pool.close(), ...this.jobs]);
  }

  /** Runs `work` when no other process is indexing, then brings Chroma level with it. */
  private exclusively<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const { vectorIndex, onChange } = this.parts;
    const job = this.lock
      .hold(signal, work)
      .then(async (result) => {
        signal.throwIfAborted();
        await vectorIndex.catchUp();
        return result;
      })
      .finally(() => {
        this.jobs.delete(job);
        onChange();
      });
    this.jobs.add(job);
    return job;
  }

  /** Returns the milliseconds until every text page could be found by keyword. */
  private run(job: Job): Promise<number> {
    const startedAt = performance.now();
    return this.exclusively(job.signal, async () => {
      const { toRead, gone } = await this.plan(job);
      job.signal.throwIfAborted();
      if (toRead.length) this.vectorizer.prefetch();
      const scans = await this.readAll(toRead, job);
      await deleteGone(this.parts.store, gone);
      if (!job.urgent) await this.rechunk(job.signal);
      await this.parts.store.keywordWriter.catchUp();
      const keywordReadyMs = Math.round(performance.now() - startedAt);
      await this.embed(job);
      if (scans.length) {
        await this.readAll(scans, job, true);
        await this.embed(job);
      }
      return keywordReadyMs;
    });
  }

  private async plan({ paths, password, retry, named }: Job): Promise<Plan> {
    const { store, activity, onChange } = this.parts;
    const names = new Set(named);
    const mayUnlock = ({ status }: FileRecord) =>
      password !== undefined && ["needs-password", "stale"].includes(status);
    const insists = (file: FileRecord) =>
      names.has(file.path) || (file.status !== "online-only" && (retry === true || mayUnlock(file)));
    const plan = await activity.track({ kind: "scanning" }, () =>
      reconcile(store, { focus: paths, insists, follow: this.follow }),
    );
    onChange();
    return plan;
  }

  /** Returns the files that have pages left for OCR. */
  private async readAll(files: FileRecord[], job: Job, ocr = false): Promise<FileRecord[]> {
    const { urgent, password, signal, changed } = job;
    const scans: FileRecord[] = [];
    if (!files.length) return scans;
    const queue = urgent ? files.toSorted((a, b) => a.size! - b.size!) : files;
    let done = 0;
    await this.parts.activity.track({ kind: ocr ? "ocr" : "reading" }, async (progress) => {
      progress(done, files.length);
      // Twice as many lanes as workers keeps each busy while its last file is committed.
      await inParallel(queue, this.pool.size * 2, async (file) => {
        signal.throwIfAborted();
        const isSmall = file.size! <= SMALL_FILE_BYTES;
        // A large file may still be being copied, and then a later job takes it over.
        if (urgent && !isSmall && Math.abs(Date.now() - file.modified!) < STILL_MS)
          await sleep(STILL_MS, undefined, { signal });
        const priority = ocr ? "later" : urgent && isSmall ? "now" : "soon";
        const outcome = await this.reader.read(file, { priority, password, ocr, signal });
        await this.parts.store.keywordWriter.catchUp();
        if (outcome !== "same") changed.add(file.path);
        if (outcome === "needs-ocr") scans.push(file);
        progress(++done);
        this.parts.onChange();
      });
    });
    return scans;
  }

  private async rechunk(signal: AbortSignal): Promise<void> {
    const { contents, keywordWriter } = this.parts.store;
    const chunking = this.parts.settings.current;
    await inParallel(contents.chunkedOtherwise(chunkingName(chunking)), this.pool.size, async (id) => {
      signal.throwIfAborted();
      const packed = contents.packedDocument(id);
      if (!packed) return;
      const prepared = await this.pool
        .run("soon", (worker) => worker.rechunk(packed, chunking))
        .finally(() => signal.throwIfAborted());
      const current = contents.get(id);
      // It may have been deleted, or completed by OCR, meanwhile.
      if (current?.needsOcr === Number(prepared.needsOcr ?? false)) contents.save(current.hash, prepared);
      await keywordWriter.catchUp();
    });
  }

  private embed({ urgent }: Job): Promise<void> {
    // The embedder needs the parsers' memory. After a live edit, though, another is likely.
    if (!urgent) this.pool.rest();
    this.parts.onChange();
    return this.vectorizer.run();
  }
}
