import { createReadStream } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { LecternError, messageOf } from "../base/errors.js";
import { onDisk } from "../base/paths.js";
import type { Pool, Priority } from "../base/processes/pool.js";
import { WorkerDied, WorkerHung } from "../base/processes/worker.js";
import { MAX_FILE_BYTES } from "../documents/limits.js";
import type { SettingsFile } from "../settings/settings-file.js";
import type { Content } from "../store/contents.js";
import type { FileRecord, FileStatus } from "../store/files.js";
import type { PreparedContent } from "../store/prepared-content.js";
import type { Store } from "../store/store.js";
import { contentHash } from "./content-hash.js";
import { describeFault } from "./file-faults.js";
import type * as ReadWorker from "./read-worker.js";
import { unavailable } from "./reconcile.js";

export interface ReadRequest {
  priority: Priority;
  password?: string;
  ocr?: boolean;
  signal: AbortSignal;
}

/** `same`: only the file's stamp had changed. `needs-ocr`: it is still waiting. */
export type ReadOutcome = "done" | "same" | "needs-ocr";

/** Without `content`, the library already had these bytes. */
type Success = { hash: Uint8Array; content?: PreparedContent };
type Failure = { status: FileStatus; reason: string };

const RETRY_DELAY_MS = 200;
const TOO_LARGE = `It is larger than ${MAX_FILE_BYTES / 2 ** 20} MB, the most that Lectern reads. If it is a document, split it into parts.`;

/** Takes one waiting file to its final state. Until its one transaction, search serves the version before. */
export class Reader {
  private readonly running = new Map<string, Promise<ReadOutcome>>();

  constructor(
    private readonly store: Store,
    private readonly settings: SettingsFile,
    private readonly pool: Pool<typeof ReadWorker>,
  ) {}

  /** Jobs that want the same file in the same way share one reading. */
  read(file: FileRecord, request: ReadRequest): Promise<ReadOutcome> {
    const key = JSON.stringify([
      file.path,
      file.stamp,
      request.password,
      request.ocr,
      request.priority === "now",
    ]);
    if (!this.running.has(key))
      this.running.set(
        key,
        this.readAndCommit(file, request).finally(() => this.running.delete(key)),
      );
    return this.running.get(key)!;
  }

  private async readAndCommit(file: FileRecord, request: ReadRequest): Promise<ReadOutcome> {
    while (this.stillWaiting(file)) {
      const reading = await this.fetchPatiently(file, request);
      request.signal.throwIfAborted();
      const outcome = this.store.db.transaction(() => {
        const now = this.stillWaiting(file);
        if (!now) return "done";
        return "status" in reading ? this.fail(now, reading) : this.succeed(now, reading);
      });
      if (outcome) return outcome;
    }
    return "done";
  }

  /** Undefined if the file has been removed, changed again or read by another job meanwhile. */
  private stillWaiting({ path, stamp }: FileRecord): FileRecord | undefined {
    const now = this.store.files.get(path);
    return now?.stamp === stamp && !now.settled ? now : undefined;
  }

  /** Tries twice: a lock is often brief, and a worker can die for reasons that are not the file's. */
  private async fetchPatiently(file: FileRecord, request: ReadRequest): Promise<Success | Failure> {
    if (file.size! > MAX_FILE_BYTES) return { status: "failed", reason: TOO_LARGE };
    try {
      return await this.fetch(file, request);
    } catch (error) {
      if (error instanceof WorkerHung) return failureOf(error);
    }
    await sleep(RETRY_DELAY_MS, undefined, { signal: request.signal });
    await this.checkWorkers(request);
    return this.fetch(file, request).catch(failureOf);
  }

  /** Parses the file, unless the same bytes have been read before. */
  private async fetch(
    { path }: FileRecord,
    { priority, password, ocr, signal }: ReadRequest,
  ): Promise<Success | Failure> {
    const hash = await contentHash(path, createReadStream(onDisk(path), { signal }));
    const known = this.store.contents.find(hash);
    if (known && !(ocr && known.needsOcr)) return { hash };
    signal.throwIfAborted();
    const { chunkTokens, chunkOverlap } = this.settings.current;
    return this.pool.run(priority, (worker) =>
      worker.read(path, { chunkTokens, chunkOverlap }, { password, ocr }),
    );
  }

  /** When no worker runs at all, the job fails and no file is blamed. */
  private async checkWorkers({ priority, signal }: ReadRequest): Promise<void> {
    try {
      await this.pool.run(priority, (worker) => worker.ping());
    } catch (error) {
      signal.throwIfAborted();
      throw new LecternError(
        "unavailable",
        `The process that reads files cannot start (${messageOf(error)}). Free some memory, or install Lectern again.`,
      );
    }
  }

  /** Undefined if the copy that it matched has been deleted meanwhile. */
  private succeed(file: FileRecord, { hash, content: fresh }: Success): ReadOutcome | undefined {
    const { contents, files } = this.store;
    const known = contents.find(hash);
    const improves = fresh && (!known || (known.needsOcr && !fresh.needsOcr));
    const latest: PreparedContent | Content | undefined = improves ? fresh : known;
    if (!latest) return undefined;
    const save = () => (improves ? contents.save(hash, fresh) : known!);
    if (latest.needsOcr) {
      // A new file's text pages can be searched at once. A changed one keeps its old version until the new is whole.
      const contentId = file.contentId ?? save().id;
      files.save({ ...file, contentId, reason: "Its scanned pages are waiting for OCR." });
      return "needs-ocr";
    }
    const { id, passageCount } = save();
    const reason = passageCount ? null : "It holds no text.";
    files.save({ ...file, status: "indexed", reason, settled: 1, contentId: id });
    return id === file.contentId && !improves ? "same" : "done";
  }

  private fail(file: FileRecord, { status, reason }: Failure): "done" {
    const { contents, files } = this.store;
    if (status === "unavailable") files.save(unavailable(file, reason));
    else if (file.contentId && contents.get(file.contentId)!.passageCount)
      files.save({
        ...file,
        status: "stale",
        reason: `${reason} Search keeps what was read before.`,
        settled: 1,
      });
    else files.save({ ...file, status, reason, settled: 1, contentId: null });
    return "done";
  }
}

const failureOf = (error: unknown): Failure =>
  error instanceof WorkerDied
    ? { status: "failed", reason: `Its parser ${error.message}. The file may be damaged: save it again.` }
    : { status: "unavailable", reason: describeFault(error) };
