import { z } from "zod";
import { canonicalPath } from "../../base/paths.js";
import { AS_IT_IS, parseConfiguration } from "../../evaluation/configuration.js";
import { readLabelledSet } from "../../evaluation/labelled-set.js";
import { measureRetrieval } from "../../evaluation/retrieval.js";
import { handler } from "../handler.js";
import { withScratchLibrary } from "../scratch-library.js";

/** At most `limit`, spread evenly. */
const sample = <T>(items: T[], limit = Infinity) =>
  items.length <= limit
    ? items
    : Array.from({ length: limit }, (_, i) => items[Math.floor((i * items.length) / limit)]!);

export const evaluationHandlers = {
  /** Scores the library's settings on a labelled set, and beside them each configuration in `compare`. */
  evaluate: handler(
    z.object({
      set: z.string().min(1).transform(canonicalPath),
      compare: z.array(z.string()).default([]),
      limit: z.int().min(1).optional(),
    }),
    ({ set: path, compare, limit }, core) => {
      const configurations = [AS_IT_IS, ...compare.map(parseConfiguration)];
      const set = readLabelledSet(path);
      const answerable = sample(
        set.questions.filter(({ answerable }) => answerable),
        limit,
      );
      return withScratchLibrary(core, set, async (indexWith) => {
        const results = [];
        for (const { name, settings, without } of configurations) {
          const { store, searcher } = await indexWith(settings);
          const onProgress = (done: number, total: number) =>
            core.events.emit("evaluating", { name, done, total });
          results.push({
            name,
            ...(await measureRetrieval(answerable, { store, searcher, without, onProgress })),
          });
        }
        return { set: path, results };
      });
    },
  ),
};
