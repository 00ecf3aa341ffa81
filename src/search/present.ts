import { textOf } from "../store/passage.js";
import type { Store } from "../store/store.js";
import { type Excerpt, textOfRun } from "./evidence/excerpt.js";
import { type Contender, fusedScoreOf, isFrom, logistic } from "./ranking/contender.js";
import type { Plan } from "./ranking/plan.js";
import type { Candidate, Outcome, Passage, Stage } from "./result.js";

/** Spreads log-odds over the range from 0 to 1, where they would otherwise crowd at both ends. */
const SCORE_SCALE = 3;

const STAGE_SCORES: Record<Stage, (contender: Contender) => number | undefined> = {
  keyword: ({ keyword }) => keyword,
  section: ({ section }) => section,
  vector: ({ cosine }) => cosine,
  fused: (contender) => (contender.unranked ? undefined : fusedScoreOf(contender)),
  reranked: ({ logit }) => logit,
};

const rounded = (value: number) => Math.round(value * 10_000) / 10_000;

/** Turns a finished ranking into plain data. Each is empty for a file that was removed during the search. */
export class Presenter {
  constructor(
    private readonly store: Store,
    private readonly plan: Plan,
    private readonly contenders: Contender[],
  ) {}

  passage(contender: Contender): Passage[] {
    const { passage, content, score } = contender;
    const named = [...this.plan.sources.meant, ...this.plan.sources.spelled].find(isFrom(contender));
    const path =
      this.plan.files?.get(content.id)?.path ?? named?.path ?? this.store.files.pathsOf(content.id)[0];
    if (!path) return [];
    const { page = null, ...place } = passage.place;
    return [
      {
        id: passage.id,
        path,
        title: content.title ?? undefined,
        page,
        ...place,
        text: textOf(passage),
        score: rounded(logistic(score / SCORE_SCALE)),
      },
    ];
  }

  run(run: Excerpt[]): Passage[] {
    const score = Math.max(...run.map(({ contender }) => contender.score));
    const lastRow = run.at(-1)!.contender.passage.place.rows?.[1];
    return this.passage({ ...run[0]!.contender, score }).map((first) => ({
      ...first,
      ...(first.rows && lastRow && { rows: [first.rows[0], lastRow] }),
      text: textOfRun(run),
    }));
  }

  candidate(contender: Contender, outcome: Outcome): Candidate[] {
    const stages: Candidate["stages"] = {};
    for (const [stage, scoreOf] of Object.entries(STAGE_SCORES)) {
      const score = scoreOf(contender);
      if (score === undefined) continue;
      stages[stage as Stage] = {
        score: rounded(score),
        rank: 1 + this.contenders.filter((other) => (scoreOf(other) ?? -Infinity) > score).length,
      };
    }
    const preferences = {
      ...contender.preferences,
      ...(contender.followed && outcome !== "weak" && { followed: contender.followed }),
    };
    return this.passage(contender).map((passage) => ({
      ...passage,
      stages,
      reasons: Object.keys(preferences) as Candidate["reasons"],
      outcome,
    }));
  }
}
