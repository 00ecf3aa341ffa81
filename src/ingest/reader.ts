import { createReadStream } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { onDisk } from "../base/paths.js";
import { workerCount } from "../base/processes/capacity.js";
import type { Host } from "../base/processes/host.js";
import { Pool, type Priority } from "../base/processes/pool.js";
import { WorkerDied } from "../base/processes/worker.js";
import { MAX_FILE_BYTES } from "../documents/limits.js";
import type { SettingsFile } from "../settings/settings-file.js";
import type { Content } from "../store/contents.js";
import type { FileRecord } from "../store/files.js";
import type { Store } from "../store/store.js";
import { contentHash } from "./content-hash.js";
import { describeFault } from "./file-faults.js";
import type * as ReadWorker from "./read-worker.js";

export interface ReadRequest {
  priority: Priority;
  password?: string;
  ocr?: boolean;
  signal: AbortSignal;
}

/** `same`: only the file's stamp had changed. `needs-ocr`: it is still waiting. */
export type ReadOutcome = "done" | "same" | "needs-ocr";

const SILENCE_MS = 120_000;
const RETRY_DELAY_MS = 200;

/** Takes one waiting file to its final state. Until its last transaction, search serves the version before. */
export class Reader {
  readonly pool: Pool<typeof ReadWorker>;

  constructor(
    private readonly store: Store,
    private readonly settings: SettingsFile,
    host: Host,
  ) {
    this.pool = new Pool(host, {
      module: "ingest/read-worker",
      size: workerCount(),
      silenceMs: SILENCE_MS,
      idleMs: 30_000,
    });
  }

  async read(file: FileRecord, request: ReadRequest): Promise<ReadOutcome> {
    if (!this.isWaiting(file)) return "done";
    if (file.size! > MAX_FILE_BYTES) {
      const reason = `It is larger than ${Math.round(MAX_FILE_BYTES / 2 ** 20)} MB, the most that Lectern reads. Split it into parts.`;
      return this.fail(file, "failed", reason);
    }
    const reading = await this.fetch(file, request).catch(async () => {
      // A lock is often brief, and a worker can die for reasons that are not the file's.
      await sleep(RETRY_DELAY_MS, undefined, { signal: request.signal });
      return this.fetch(file, request).catch((error: unknown) => ({ error }));
    });
    request.signal.throwIfAborted();
    if ("error" in reading)
      return reading.error instanceof WorkerDied
        ? this.fail(
            file,
            "failed",
            `Its parser ${reading.error.message}. The file may be damaged: save it again.`,
          )
        : this.commit<"done">(file, (now) => [
            { ...now, status: "unavailable", reason: describeFault(reading.error) },
            "done",
          ]);
    if ("status" in reading) return this.fail(file, reading.status, reading.reason);

    const { contents } = this.store;
    const outcome = this.commit<ReadOutcome | "lost">(file, (now) => {
      // A changed file keeps its old version until the new one is whole.
      if (reading.content?.needsOcr && now.contentId) return [now, "needs-ocr"];
      const content = reading.content
        ? contents.save(reading.hash, reading.content)
        : contents.find(reading.hash);
      return content ? this.stateWith(now, content) : [now, "lost"];
    });
    // The copy that it matched was deleted meanwhile.
    return outcome === "lost" ? this.read(file, request) : outcome;
  }

  /** Parses the file, unless the same bytes have been read before. */
  private async fetch(
    { path }: FileRecord,
    { priority, password, ocr }: ReadRequest,
  ): Promise<ReadWorker.Reading | { hash: Uint8Array; content?: undefined }> {
    const hash = await contentHash(path, createReadStream(onDisk(path)));
    const known = this.store.contents.find(hash);
    if (known && !(ocr && known.needsOcr)) return { hash };
    return this.pool.run(priority, (worker) => worker.read(path, this.settings.current, { password, ocr }));
  }

  private stateWith(file: FileRecord, content: Content): [FileRecord, ReadOutcome] {
    if (content.needsOcr) {
      // A new file's text pages can be searched at once.
      const contentId = file.contentId ?? content.id;
      return [{ ...file, contentId, reason: "Its scanned pages are waiting for OCR." }, "needs-ocr"];
    }
    const reason = content.passageCount ? null : "It holds no text.";
    return [
      { ...file, status: "indexed", reason, settled: 1, contentId: content.id },
      content.id === file.contentId && file.status === "stale" ? "same" : "done",
    ];
  }

  private fail(file: FileRecord, status: FileRecord["status"], reason: string): "done" {
    return this.commit(file, (now) => [
      now.contentId
        ? { ...now, status: "stale", reason: `${reason} Search keeps what was read before.`, settled: 1 }
        : { ...now, status, reason, settled: 1 },
      "done",
    ]);
  }

  /** Drops the result if the file has been removed, changed again or read by another job meanwhile. */
  private commit<Outcome extends string>(
    file: FileRecord,
    change: (now: FileRecord) => [FileRecord, Outcome],
  ): Outcome | "done" {
    return this.store.db.transaction(() => {
      if (!this.isWaiting(file)) return "done";
      const [next, outcome] = change(this.store.files.get(file.path)!);
      this.store.files.save(next);
      return outcome;
    });
  }

  private isWaiting({ path, stamp }: FileRecord): boolean {
    const now = this.store.files.get(path);
    return now?.stamp === stamp && !now.settled;
  }
}
