import { inParallel } from "../base/async.js";
import { isWithin } from "../base/paths.js";
import type { Host } from "../base/processes/host.js";
import type { FileRecord, FileStatus } from "../store/files.js";
import { chunkingName } from "./chunk.js";
import { IndexingLock } from "./indexing-lock.js";
import { Reader, type ReadRequest } from "./reader.js";
import { type Plan, reconcile } from "./reconcile.js";
import { scan } from "./scan.js";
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
  /** For changes just saved, which go ahead of a long job. */
  urgent?: boolean;
}

export interface SyncReport {
  files: { path: string; status: Exclude<FileStatus, "stale"> | "unchanged"; reason?: string }[];
  /** Passages embedded by this run. */
  embedded: number;
  /** From the start until every text page could be found by keyword. */
  keywordReadyMs: number;
  /** What search lacks, such as a model that could not be downloaded. */
  notices: string[];
}

interface IndexerParts extends VectorizerParts {
  host: Host;
  /** Called whenever the state of some file may have changed. */
  onChange: () => void;
}

/**
 * Brings the library up to date with the disk: text first, then vectors, then OCR. Each step is recorded as
 * it ends, so a job can be killed at any moment and the next one does only what is left. Jobs may overlap.
 */
export class Indexer {
  readonly vectorizer: Vectorizer;
  private readonly reader: Reader;
  private readonly lock: IndexingLock;
  private readonly jobs = new Set<Promise<unknown>>();
  private stopping = new AbortController();

  constructor(private readonly parts: IndexerParts) {
    const { store, settings, host, activity } = parts;
    this.reader = new Reader(store, settings, host);
    this.vectorizer = new Vectorizer(parts, () => this.paused);
    this.lock = new IndexingLock(store.folder, activity, () => {
      if (store.vectors.sweep()) store.db.eraseDeleted();
    });
  }

  get busy(): boolean {
    return this.jobs.size > 0;
  }

  get paused(): boolean {
    return this.stopping.signal.aborted;
  }

  /** Stops every job. They reject with an `AbortError`, and what they left is found by the next sync. */
  pause(): void {
    this.stopping.abort();
  }

  resume(): void {
    if (this.paused) this.stopping = new AbortController();
  }

  /** Runs `change` when no other process is indexing, then erases whatever it deleted. */
  async exclusively<T>(change: () => T): Promise<T> {
    const result = await this.lock.hold(new AbortController().signal, () => Promise.resolve(change()));
    this.parts.store.db.eraseDeleted();
    this.parts.onChange();
    return result;
  }

  sync(options: SyncOptions = {}): Promise<SyncReport> {
    const job = this.runJob(options, this.stopping.signal).finally(() => this.jobs.delete(job));
    this.jobs.add(job);
    return job;
  }

  async close(): Promise<void> {
    this.pause();
    await Promise.allSettled([this.reader.pool.close(), ...this.jobs]);
  }

  private async runJob(options: SyncOptions, signal: AbortSignal): Promise<SyncReport> {
    const { store, vectorIndex, onChange } = this.parts;
    const [startedAt, embeddedBefore] = [performance.now(), this.vectorizer.embedded];
    const request: ReadRequest = {
      priority: options.urgent ? "now" : "soon",
      password: options.password,
      signal,
    };
    const changed = new Set<string>();
    const keywordReadyMs = await this.lock.hold(signal, async () => {
      const { toRead, gone } = await this.plan(options);
      if (toRead.length) this.vectorizer.prefetch();
      const scans = await this.readAll(toRead, request, changed);
      store.files.delete(gone.filter(({ path, stamp }) => store.files.get(path)?.stamp === stamp));
      await this.rechunk(signal);
      onChange();
      const keywordReadyMs = Math.round(performance.now() - startedAt);

      if (!options.urgent) this.reader.pool.rest();
      await this.vectorizer.run();
      if (scans.length) {
        await this.readAll(scans, { ...request, priority: "later", ocr: true }, changed);
        this.reader.pool.rest();
        await this.vectorizer.run();
      }
      return keywordReadyMs;
    });
    signal.throwIfAborted();
    await vectorIndex.catchUp();
    onChange();

    const listed = options.paths?.flatMap((path) => store.files.list(path)) ?? store.files.list();
    const files = [...new Map(listed.map((file) => [file.path, file])).values()].map(
      ({ path, status, reason }) =>
        ({
          path,
          status:
            status === "stale" ? "failed" : status === "indexed" && !changed.has(path) ? "unchanged" : status,
          ...(reason && { reason }),
        }) as const,
    );
    return {
      files,
      embedded: this.vectorizer.embedded - embeddedBefore,
      keywordReadyMs,
      notices: this.vectorizer.notices,
    };
  }

  private plan({ paths, password, retry, named = [] }: SyncOptions): Promise<Plan> {
    const { store, activity, onChange } = this.parts;
    const insists = ({ path, status }: FileRecord) =>
      named.includes(path) ||
      (status !== "online-only" &&
        (retry === true || (password !== undefined && ["needs-password", "stale"].includes(status))));
    return activity.track({ kind: "scanning" }, async () => {
      const sources = store.sources.all();
      const plans: Plan[] = [];
      for (const source of sources.filter(({ kind }) => kind !== "excluded")) {
        const whole = paths?.some((path) => isWithin(source.path, path)) ?? true;
        const focus = whole ? [source.path] : paths!.filter((path) => isWithin(path, source.path));
        if (!focus.length) continue;
        const found = await scan(source, { sources, libraryFolder: store.folder, focus });
        plans.push(reconcile(store, { source, focus, found, insists }));
      }
      onChange();
      return { toRead: plans.flatMap((plan) => plan.toRead), gone: plans.flatMap((plan) => plan.gone) };
    });
  }

  /** Returns the files that have pages left for OCR. */
  private async readAll(
    files: FileRecord[],
    request: ReadRequest,
    changed: Set<string>,
  ): Promise<FileRecord[]> {
    const scans: FileRecord[] = [];
    let done = 0;
    await this.parts.activity.track({ kind: request.ocr ? "ocr" : "reading" }, async (progress) => {
      progress(done, files.length);
      // Twice as many lanes as workers keeps each busy while its last file is committed.
      await inParallel(files, this.reader.pool.size * 2, async (file) => {
        request.signal.throwIfAborted();
        const outcome = await this.reader.read(file, request);
        if (outcome !== "same") changed.add(file.path);
        if (outcome === "needs-ocr") scans.push(file);
        progress(++done);
        this.parts.onChange();
      });
    });
    return scans;
  }

  private async rechunk(signal: AbortSignal): Promise<void> {
    const {
      store: { contents },
      settings,
    } = this.parts;
    const chunking = settings.current;
    await inParallel(contents.chunkedOtherwise(chunkingName(chunking)), this.reader.pool.size, async (id) => {
      signal.throwIfAborted();
      const packed = contents.packedDocument(id);
      const prepared =
        packed && (await this.reader.pool.run("soon", (worker) => worker.rechunk(packed, chunking)));
      const current = contents.get(id);
      // It may have been deleted, or completed by OCR, meanwhile.
      if (prepared && current?.needsOcr === Number(prepared.needsOcr ?? false))
        contents.save(current.hash, prepared);
    });
  }
}
