import { z } from "zod";
import { scopeSchema } from "../../search/scope.js";
import { handler } from "../handler.js";

export const searchHandlers = {
  search: handler(
    scopeSchema.extend({ query: z.string(), topK: z.int().min(1).max(1000).optional() }),
    ({ query, topK, ...scope }, { searcher }) => searcher.search({ query, scope, topK }),
  ),

  /** For a program about to make many searches: starts Chroma, and returns once it serves or cannot. */
  prepareSearch: handler(z.object({}), async (_, { vectorIndex }) => {
    await vectorIndex.connect();
    return vectorIndex.status;
  }),
};
