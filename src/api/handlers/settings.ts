import * as z from "zod";
import { builtInModels, downloadBytes } from "../../inference/catalogue.js";
import { handler } from "../handler.js";

export const settingsHandlers = {
  settings: handler(z.object({}), (_, { settings }) => settings.current),

  /** Changes all of the given settings or none. A watched library starts any rebuilding at once, others at the next sync. */
  configure: handler(z.record(z.string(), z.unknown()), (changes, core) => {
    if (typeof changes.embedder === "string") core.models.embedder(changes.embedder);
    if (typeof changes.reranker === "string") core.models.reranker(changes.reranker);
    const settings = core.settings.update(changes);
    core.watcher?.lookAround();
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
