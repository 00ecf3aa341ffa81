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

/** Brings the models and the vectors up to date. A model that cannot be had is a notice, never a failure. */
export class Vectorizer {
  /** Passages embedded since this process started. */
  embedded = 0;
  private readonly faults = new Map<"embedder" | "reranker", string>();

  constructor(
    private readonly parts: VectorizerParts,
    private readonly isStopped: () => boolean,
  ) {}

  /** What was missing at the last try. */
  get notices(): string[] {
    return [...this.faults.values()];
  }

  /** Starts any downloads, so that they run while files are read. `run` reports their faults. */
  prefetch(): void {
    const { models, settings } = this.parts;
    for (const model of [
      models.embedder(settings.current.embedder),
      models.reranker(settings.current.reranker),
    ])
      model?.prepare().catch(() => {});
  }

  /** Call it with the indexing lock held. */
  readonly run = serially(async () => {
    const { store, settings, models, vectorIndex, activity } = this.parts;
    if (!store.contents.hasPassages()) return;
    await this.noting("embedder", "Passages without vectors are found by keyword alone.", async () => {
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
            void vectorIndex.catchUp();
          },
        }),
      );
    });
    await this.noting("reranker", "Search works without reranking.", async () =>
      models.reranker(settings.current.reranker)?.prepare(),
    );
  });

  private async noting(
    model: "embedder" | "reranker",
    consequence: string,
    work: () => Promise<void>,
  ): Promise<void> {
    try {
      await work();
      this.faults.delete(model);
    } catch (error) {
      if (!(error instanceof LecternError)) throw error;
      this.faults.set(model, `${error.message} ${consequence}`);
    }
  }
}
