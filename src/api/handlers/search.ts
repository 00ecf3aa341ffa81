import * as z from "zod";
import { explainPassage } from "../../search/explain.js";
import { scopeSchema } from "../../search/scope.js";
import { handler } from "../handler.js";

export const searchHandlers = {
  search: handler(
    scopeSchema.extend({
      query: z.string(),
      topK: z.int().min(1).max(1000).optional(),
      runId: z.string().optional(),
    }),
    ({ query, topK, runId, ...scope }, { runs, searcher }) =>
      runs.track(runId, (signal) => searcher.search({ query, scope, topK, signal })),
  ),

  /** "Why not this passage?": runs a search again with one passage put forward, and says how it fared. */
  explainPassage: handler(
    scopeSchema.extend({
      query: z.string(),
      passageId: z.int().min(1),
      share: z.number().positive().max(1).optional(),
      focus: z.string().optional(),
    }),
    ({ query, passageId, share, focus, ...scope }, { store, searcher }) =>
      explainPassage(store, searcher, { query, scope, share, focus, include: passageId }),
  ),

  /** For a program about to make many searches: starts Chroma, and returns once it serves or cannot. */
  prepareSearch: handler(z.object({}), async (_, { vectorIndex }) => {
    await vectorIndex.connect();
    return vectorIndex.status;
  }),
};
