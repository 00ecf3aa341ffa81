import type { Activity } from "../base/activity.js";
import { serially } from "../base/async.js";
import { LecternError } from "../base/errors.js";
import type { Models } from "../inference/models.js";
import type { SettingsFile } from "../settings/settings-file.js";
import type { Store } from "../store/store.js";
import type { VectorIndex } from "../store/vector-index.js";
import { embedMissing } from "./embed.js";

export interface VectorizerParts {
  store: Store;
  settings: SettingsFile;
  models: Models;
  vectorIndex: VectorIndex;
  activity: Activity;
}

type Role = "embedder" | "reranker";

interface Fault {
  notice: string;
  /** Of the settings under which it happened. */
  version: string;
  at: number;
  /** Doubles with each failure, so that a bad download is not repeated after every edit. */
  waitMs: number;
}

const CONSEQUENCES: Record<Role, string> = {
  embedder: "Passages without vectors are found by keyword alone.",
  reranker: "Search works without reranking.",
};
const FIRST_WAIT_MS = 10_000;
const LONGEST_WAIT_MS = 10 * 60_000;

/** Brings the models and the vectors up to date. A model that cannot be had is a notice, never a failure. */
export class Vectorizer {
  /** Passages embedded since this process started. */
  embedded = 0;
  private readonly faults = new Map<Role, Fault>();

  constructor(
    private readonly parts: VectorizerParts,
    private readonly isStopped: () => boolean,
  ) {}

  /** What was missing at the last try. */
  get notices(): string[] {
    return [...this.faults.values()].map(({ notice }) => notice);
  }

  retryNow(): void {
    for (const fault of this.faults.values()) fault.waitMs = 0;
  }

  /** Starts any downloads, so that they run while files are read. */
  prefetch(): void {
    for (const role of ["embedder", "reranker"] as const)
      if (!this.faults.has(role)) this.attempt(role, () => this.prepare(role)).catch(() => {});
  }

  /** Call it with the indexing lock held. */
  readonly run = serially(async () => {
    if (!this.parts.store.contents.hasPassages()) return;
    if (await this.attempt("embedder", () => this.embed())) this.faults.delete("embedder");
    if (await this.attempt("reranker", () => this.prepare("reranker"))) this.faults.delete("reranker");
  });

  private async prepare(role: Role): Promise<void> {
    const { models, settings } = this.parts;
    await models[role](settings.current[role])?.prepare();
  }

  private async embed(): Promise<void> {
    const { store, settings, models, vectorIndex, activity } = this.parts;
    const embedder = models.embedder(settings.current.embedder);
    if (!embedder) return;
    const fingerprint = await embedder.prepare();
    await activity.track({ kind: "embedding" }, (progress) =>
      embedMissing({
        vectors: store.vectors,
        embedder,
        fingerprint,
        progress,
        shouldStop: () => this.isStopped() || settings.current.embedder !== embedder.name,
        onSaved: (count) => {
          this.embedded += count;
          // It works again, so its next fault starts with a short wait.
          if (count) this.faults.delete("embedder");
          // The job catches up again at its end, and reports any fault then.
          vectorIndex.catchUp().catch(() => {});
        },
      }),
    );
  }

  /** False if the model failed, now or too short a while ago to try again. */
  private async attempt(role: Role, work: () => Promise<void>): Promise<boolean> {
    const { version } = this.parts.settings;
    const last = this.faults.get(role);
    if (this.isStopped() || (last?.version === version && Date.now() < last.at + last.waitMs)) return false;
    try {
      await work();
      return true;
    } catch (error) {
      if (!(error instanceof LecternError)) throw error;
      const waitMs = Math.min((last?.waitMs ?? 0) * 2 || FIRST_WAIT_MS, LONGEST_WAIT_MS);
      this.faults.set(role, {
        notice: `${error.message} ${CONSEQUENCES[role]}`,
        version,
        at: Date.now(),
        waitMs,
      });
      return false;
    }
  }
}
