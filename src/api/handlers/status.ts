import * as z from "zod";
import { suggestedEmbedder } from "../../search/suggestion.js";
import type { Core } from "../core.js";
import { handler } from "../handler.js";

export const statusHandlers = {
  /** For a program that has not searched yet: what would serve its searches. */
  checkVectorIndex: handler(z.object({}), (_, { vectorIndex }) => vectorIndex.check()),

  status: handler(z.object({}), async (_, core) => {
    const chatModel = await core.chatModels.current();
    const { store, settings, models, vectorIndex, indexer, activity } = core;
    const { embedder, reranker } = settings.current;
    return {
      library: store.folder,
      documents: store.files.countSearchable(),
      passages: store.contents.countPassages(),
      ...vectorIndex.status,
      embedder,
      /** Null when search does without one. */
      reranker: models.reranker(reranker)?.installed ? reranker : null,
      /** Null when answers are quotations. */
      chatModel,
      paused: indexer.paused,
      tasks: activity.tasks,
      /** A multilingual embedder, when much of the library is in a language that the current one does not know. */
      suggestedEmbedder: suggestedEmbedder(store, models.embedder(embedder)),
      /** What search lacks, and how to mend it. */
      notices: noticesOf(core),
    };
  }),
};

function noticesOf({ store, settings, models, indexer }: Core): string[] {
  if (indexer.vectorizer.notices.length || indexer.busy || !store.contents.hasPassages())
    return indexer.vectorizer.notices;
  const { embedder, reranker } = settings.current;
  const space = store.vectors.servingSpace();
  const notices: string[] = [];
  if (embedder !== "none") {
    const lacking = space ? store.vectors.countUnembedded(space) : store.contents.countPassages();
    if (space && space.embedder !== embedder)
      notices.push(`Search uses ${space.embedder} until a sync has made the vectors of ${embedder}.`);
    else if (lacking)
      notices.push(
        `${lacking} passages have no vector from ${embedder} yet, and are found by keyword alone. Sync to embed them.`,
      );
  }
  if (models.reranker(reranker)?.installed === false)
    notices.push(
      `Search works without reranking, because ${reranker} is not downloaded. Sync while online to fetch it.`,
    );
  return notices;
}
