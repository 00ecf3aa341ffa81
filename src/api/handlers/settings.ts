import { z } from "zod";
import { builtInModels, downloadBytes } from "../../inference/catalogue.js";
import { handler } from "../handler.js";

const REINDEXING_SETTINGS = [
  "embedder",
  "reranker",
  "modelSource",
  "chunkTokens",
  "chunkOverlap",
  "vectorIndex",
  "chromaUrl",
];

export const settingsHandlers = {
  settings: handler(z.object({}), (_, { settings }) => settings.current),

  /** Changes all of the given settings or none. A watched library starts any rebuilding at once, others at the next sync. */
  configure: handler(z.record(z.string(), z.unknown()), (changes, core) => {
    if (typeof changes.embedder === "string") core.models.embedder(changes.embedder);
    if (typeof changes.reranker === "string") core.models.reranker(changes.reranker);
    const settings = core.settings.update(changes);
    if (core.watcher && REINDEXING_SETTINGS.some((name) => name in changes))
      core.syncInBackground({ paths: [] });
    return settings;
  }),

  /** The embedders and rerankers that need no server. */
  builtInModels: handler(z.object({}), (_, { models }) =>
    builtInModels.map((model) => {
      const { name, kind, multilingual, licence } = model;
      return {
        name,
        kind,
        multilingual,
        licence,
        bytes: downloadBytes(model),
        installed: models.isInstalled(model),
      };
    }),
  ),
};
