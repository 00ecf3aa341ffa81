import { messageOf } from "../base/errors.js";
import { functionWords } from "../base/text/function-words.js";
import { languageOf } from "../base/text/language.js";
import { wordsOf } from "../base/text/words.js";
import type { Models } from "../inference/models.js";
import type { SettingsFile } from "../settings/settings-file.js";
import { textOf } from "../store/passage.js";
import type { Store } from "../store/store.js";
import type { VectorIndex } from "../store/vector-index.js";
import { cosine, signed, unit } from "../store/vector-math.js";
import type { Candidate, SearchResult, Stage } from "./result.js";
import { filesInScope, isWholeLibrary, type Scope } from "./scope.js";

export interface SearchRequest {
  /** Any text. */
  query: string;
  scope?: Scope;
  /** With it, the best passages, whole. Without it, the evidence for a model: as little as will do. */
  topK?: number;
}

interface Parts {
  store: Store;
  settings: SettingsFile;
  models: Models;
  vectorIndex: VectorIndex;
}

const DEPTH = 100;

export class Searcher {
  constructor(private readonly parts: Parts) {}

  async search({ query, scope = {}, topK }: SearchRequest): Promise<SearchResult> {
    const { store, settings, models, vectorIndex } = this.parts;
    const start = performance.now();
    const files = isWholeLibrary(scope) ? undefined : filesInScope(store, scope);
    const ranges = files && store.contents.passageRanges(files.map(({ contentId }) => contentId));
    const language = languageOf(query);
    const words = [...new Set(wordsOf(query))].slice(0, 64);
    const telling = words.filter((word) => !functionWords.get(language)?.has(word));
    const terms = (telling.length ? telling : words).map((word) => ({ words: [word] }));
    const hits = {
      keyword: store.keywords.search("passage", terms, DEPTH, ranges),
      vector: [] as { id: number; score: number }[],
    };
    const notices: string[] = [];
    const space = settings.current.embedder === "none" ? undefined : store.vectors.servingSpace();
    try {
      if (space) {
        const vector = unit((await models.embedder(space.embedder)!.embed([query], "query"))[0]!);
        const { ids } = await vectorIndex.nearest(space, vector, DEPTH, ranges);
        const stored = store.vectors.ofPassages(
          space,
          ids.map((id) => [id, id]),
        );
        hits.vector = stored
          .map((row) => ({ id: row.id, score: cosine(vector, signed(row.vector)) }))
          .sort((a, b) => b.score - a.score);
      }
    } catch (error) {
      notices.push(messageOf(error));
    }
    const candidates = store.contents
      .passages([...hits.keyword, ...hits.vector].map(({ id }) => id))
      .map((passage): Candidate => {
        const stages: Candidate["stages"] = {};
        let score = 0;
        for (const [stage, list] of Object.entries(hits)) {
          const index = list.findIndex(({ id }) => id === passage.id);
          if (index < 0) continue;
          stages[stage as Stage] = { score: list[index]!.score, rank: index + 1 };
          score +=
            ((stage === "vector" && language !== "en" ? 0.1 : 0.5) * list[index]!.score) / list[0]!.score;
        }
        const path =
          files?.find(({ contentId }) => contentId === passage.contentId)?.path ??
          store.files.pathsOf(passage.contentId)[0]!;
        return {
          ...passage.place,
          id: passage.id,
          path,
          page: passage.place.page ?? null,
          text: textOf(passage),
          score,
          stages,
          outcome: "weak",
        };
      })
      .sort((a, b) => b.score - a.score);
    candidates.forEach((candidate, i) => (candidate.stages.fused = { score: candidate.score, rank: i + 1 }));
    const sent = candidates.slice(0, topK ?? 4);
    for (const candidate of sent) candidate.outcome = "sent";
    const best = new Set(wordsOf(sent[0]?.text ?? ""));
    return {
      passages: sent.map(({ stages, outcome, ...passage }) => passage),
      candidates: candidates.slice(0, 30),
      signals: {
        cosine: hits.vector[0]?.score,
        coverage: terms.filter((term) => best.has(term.words[0]!)).length / (terms.length || 1),
      },
      timings: {},
      notices,
      ms: Math.round(performance.now() - start),
    };
  }
}
