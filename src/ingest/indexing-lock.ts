import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Activity } from "../base/activity.js";
import { tryLock } from "../store/lock.js";

const POLL_MS = 100;

/** Lets one process at a time index a library. Jobs in that process share the lock. */
export class IndexingLock {
  private holders = 0;
  private working = 0;
  private unlock?: () => void;

  constructor(
    private readonly libraryFolder: string,
    private readonly activity: Activity,
    /** Runs when the last job ends, while the lock is still held. */
    private readonly tidy: () => Promise<void>,
  ) {}

  async hold<T>(signal: AbortSignal, job: () => Promise<T>): Promise<T> {
    if (!this.take())
      await this.activity.track({ kind: "waiting" }, async () => {
        while (!this.take()) await sleep(POLL_MS, undefined, { signal });
      });
    this.working++;
    return job()
      .finally(() => (--this.working ? undefined : this.tidy()))
      .finally(() => this.release());
  }

  private take(): boolean {
    this.unlock ??= tryLock(join(this.libraryFolder, "indexing.lock"));
    if (this.unlock) this.holders++;
    return this.unlock !== undefined;
  }

  private release(): void {
    if (--this.holders) return;
    this.unlock?.();
    this.unlock = undefined;
  }
}
