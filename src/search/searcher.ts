import { LecternError } from "../base/errors.js";
import type { Models } from "../inference/models.js";
import type { SettingsFile } from "../settings/settings-file.js";
import type { Store } from "../store/store.js";
import type { VectorIndex } from "../store/vector-index.js";
import { selectEvidence } from "./evidence/select.js";
import { Presenter } from "./present.js";
import { type Contender, contendersFor } from "./ranking/contender.js";
import { follow } from "./ranking/follow.js";
import { fuse } from "./ranking/fuse.js";
import { gather, type Gathered } from "./ranking/gather.js";
import { pickedByName, setAsideLookAlikes } from "./ranking/look-alikes.js";
import { searchByMeaning } from "./ranking/meaning.js";
import { type Plan, planSearch, type SearchStage } from "./ranking/plan.js";
import { rerank, understands } from "./ranking/rerank.js";
import type { Outcome, SearchResult } from "./result.js";
import type { Scope } from "./scope.js";
import { signalsOf } from "./signals.js";

export interface SearchRequest {
  /** Any text. */
  query: string;
  scope?: Scope;
  /** With it, the best passages, whole. Without it, the evidence for a model: as little as will do. */
  topK?: number;
  /** Where several queries fill one prompt, this one's share of the evidence. */
  share?: number;
  /** The path of a file that the chat is about. Its passages are favoured. */
  focus?: string;
  /** Stages to leave out. */
  without?: SearchStage[];
  /** A passage to score and to list among the candidates, however poorly it does. */
  include?: number;
  /** Stops it before the reranker's next round. */
  signal?: AbortSignal;
}

interface Parts {
  store: Store;
  settings: SettingsFile;
  models: Models;
  vectorIndex: VectorIndex;
}

type Report = Pick<SearchResult, "timings" | "notices" | "vectorIndex">;

const MOST_LISTED_CANDIDATES = 30;

/** Candidates by words and by meaning, fused, reranked, then cut down to the evidence. A missing model is only a notice. */
export class Searcher {
  constructor(private readonly parts: Parts) {}

  async search(request: SearchRequest): Promise<SearchResult> {
    const { topK, share = 1, include } = request;
    const { store } = this.parts;
    const startedAt = performance.now();
    const report: Report = { timings: {}, notices: [] };
    const spaceId = store.vectors.servingSpace()?.id;
    const asked = await timed(report, "keyword", () => planSearch(store, request));
    const { plan, contenders } = asked.query.question
      ? await this.rank(asked, request, report)
      : { plan: asked, contenders: [] };
    // A rebuild that ended meanwhile has deleted the vectors that were being searched.
    if (store.vectors.servingSpace()?.id !== spaceId) return this.search(request);

    const presenter = new Presenter(store, plan, contenders);
    const { passages, outcomes } = await timed(report, "evidence", () => {
      if (topK) {
        const top = contenders.slice(0, topK);
        return {
          passages: top.flatMap((each) => presenter.passage(each)),
          outcomes: new Map<Contender, Outcome>(top.map((each) => [each, "sent"])),
        };
      }
      if (plan.uses("following")) follow(store, contenders, plan);
      const { runs, outcomes } = selectEvidence(store, contenders, plan, share);
      return { passages: runs.flatMap((run) => presenter.run(run)), outcomes };
    });
    const listed = contenders.filter(
      (each, rank) =>
        rank < MOST_LISTED_CANDIDATES || (!topK && outcomes.has(each)) || each.passage.id === include,
    );
    return {
      passages,
      candidates: listed.flatMap((each) => presenter.candidate(each, outcomes.get(each) ?? "weak")),
      signals: signalsOf(contenders, passages, plan),
      words: plan.query.words,
      ...report,
      ms: Math.round(performance.now() - startedAt),
    };
  }

  /** Gives the plan too, which it may have narrowed. */
  private async rank(plan: Plan, { topK, include, signal }: SearchRequest, report: Report) {
    const { store, settings, models } = this.parts;
    const usesVectors = plan.uses("vectors") && settings.current.embedder !== "none";
    const reranker = plan.uses("reranking") ? models.reranker(settings.current.reranker) : undefined;
    // Other processes embed the question and load the reranker while this one reads the keyword index.
    const [meaning, gathered] = await Promise.all([
      usesVectors
        ? optional(report, "vector", () => searchByMeaning(this.parts, plan, topK ?? 0))
        : undefined,
      new Promise(setImmediate).then(() => {
        if (reranker && understands(reranker, plan.query.language)) reranker.load();
        return timed(report, "keyword", () => gather(store, plan, topK ?? 0));
      }),
    ]);
    signal?.throwIfAborted();
    report.vectorIndex = meaning?.via;

    const fused = (found: Gathered) => {
      const contenders = contendersFor(store, [
        ...found.ids,
        ...(meaning?.ids ?? []),
        ...(include ? [include] : []),
      ]);
      const cosines = meaning?.cosinesOf(contenders.map(({ passage }) => passage.id));
      for (const contender of contenders) contender.cosine = cosines?.get(contender.passage.id);
      fuse(contenders, plan, found, meaning?.weight ?? 0);
      return contenders;
    };
    let contenders = await timed(report, "fusion", () => fused(gathered));
    const narrowed = plan.uses("sources") && pickedByName(store, plan, contenders);
    if (narrowed) {
      plan = narrowed;
      contenders = await timed(report, "fusion", async () => fused(await gather(store, plan, topK ?? 0)));
    }

    if (reranker)
      await optional(report, "rerank", () => rerank(contenders, plan, reranker, { topK, signal }));
    setAsideLookAlikes(store, plan, contenders);
    return { plan, contenders };
  }
}

async function timed<T>(
  { timings }: Report,
  stage: keyof Report["timings"],
  work: () => T | Promise<T>,
): Promise<T> {
  const startedAt = performance.now();
  const result = await work();
  timings[stage] = (timings[stage] ?? 0) + Math.round(performance.now() - startedAt);
  return result;
}

async function optional<T>(
  report: Report,
  stage: "vector" | "rerank",
  work: () => Promise<T>,
): Promise<T | undefined> {
  try {
    return await timed(report, stage, work);
  } catch (error) {
    if (!(error instanceof LecternError)) throw error;
    report.notices.push(
      `${error.message} This search did without ${stage === "vector" ? "vectors" : "reranking"}.`,
    );
    return undefined;
  }
}
