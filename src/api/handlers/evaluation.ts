import * as z from "zod";
import { LecternError } from "../../base/errors.js";
import { canonicalPath } from "../../base/paths.js";
import { type AnswerMetrics, measureAnswers } from "../../evaluation/answers.js";
import { AS_IT_IS, parseConfiguration } from "../../evaluation/configuration.js";
import { readLabelledSet } from "../../evaluation/labelled-set.js";
import { evenSample } from "../../evaluation/metrics.js";
import { measureResearch, type ResearchMetrics } from "../../evaluation/research.js";
import { measureRetrieval, type RetrievalMetrics } from "../../evaluation/retrieval.js";
import type { SearchRequest } from "../../search/searcher.js";
import { handler } from "../handler.js";
import { withScratchLibrary } from "../scratch-library.js";

type Result = { name: string } & RetrievalMetrics & AnswerMetrics & ResearchMetrics;

export const evaluationHandlers = {
  /** Scores the library's settings on a labelled set, and beside them each configuration in `compare`. */
  evaluate: handler(
    z.object({
      set: z.string().min(1).transform(canonicalPath),
      compare: z.array(z.string()).default([]),
      limit: z.int().min(1).optional(),
      /** Scores the agent too. `model` and `unrelated` imply it. */
      answers: z.boolean().optional(),
      model: z.string().optional(),
      /** A set from another field, whose questions should be refused. */
      unrelated: z.string().min(1).transform(canonicalPath).optional(),
      /** Scores instead, for each configuration, one search beside the research loop. */
      research: z.boolean().optional(),
    }),
    ({ set: path, compare, limit, answers, model, unrelated: other, research }, core) => {
      if (research && other)
        throw new LecternError(
          "invalid",
          "Research is scored on the set's own questions. Leave out --unrelated.",
        );
      const configurations = [AS_IT_IS, ...compare.map(parseConfiguration)];
      const set = readLabelledSet(path);
      const answerable = evenSample(
        set.questions.filter(({ answerable }) => answerable),
        limit,
      );
      const unanswerable = evenSample(
        set.questions.filter(({ answerable }) => !answerable),
        limit,
      );
      const unrelated = other
        ? evenSample(readLabelledSet(other).questions, limit).map(({ text }) => text)
        : [];
      const scoresAnswers = !research && Boolean(answers || model || other);
      if (scoresAnswers && configurations.some(({ without }) => without.length))
        throw new LecternError(
          "invalid",
          "Answers are scored with every stage of search. Compare settings instead.",
        );
      return withScratchLibrary(core, set, async (indexWith) => {
        const results: Result[] = [];
        for (const { name, settings, without } of configurations) {
          const { store, searcher, agent } = await indexWith(settings);
          const onProgress = (done: number, total: number) =>
            core.events.emit("evaluating", { name, done, total });
          if (research) {
            const search = (request: SearchRequest) => searcher.search({ ...request, without });
            const shared = {
              library: { store, searcher: { search } },
              settings: core.settings.current,
              onProgress,
            };
            const { model: writer } = await core.chatModels.open(model);
            const ways = await core.runs.track(undefined, (signal) =>
              measureResearch(answerable, { ...shared, model: writer, signal }),
            );
            results.push(
              ...ways.map((way) => ({ ...way, name: compare.length ? `${name}: ${way.name}` : way.name })),
            );
            continue;
          }
          results.push({
            name,
            ...(await measureRetrieval(answerable, { store, searcher, without, onProgress })),
            ...(scoresAnswers
              ? await core.runs.track(undefined, (signal) =>
                  measureAnswers([...answerable, ...unanswerable], {
                    store,
                    agent,
                    model,
                    unrelated,
                    signal,
                    onProgress,
                  }),
                )
              : {}),
          });
        }
        return { set: path, results };
      });
    },
  ),
};
