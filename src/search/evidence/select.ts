import type { Contender } from "../ranking/contender.js";
import type { Plan } from "../ranking/plan.js";
import type { Outcome } from "../result.js";
import { T } from "../t.js";
import { type Excerpt, sentencesOf, tokensOf, trimmed, whole } from "./excerpt.js";

export interface Selection {
  /** Runs of neighbouring passages, best first. */
  runs: Excerpt[][];
  /** A contender that is absent was too weak. */
  outcomes: Map<Contender, Outcome>;
}

const MOST_CONSIDERED = 30;
const LEAST_SHARED_WORDS = 0.85;

/**
 * Every token delays the answer, so a passage is sent only if its chance of holding the answer is worth its
 * length. One clear winner goes alone; among many doubtful ones, the best sentences of several do.
 */
export function selectEvidence(contenders: Contender[], plan: Plan): Selection {
  const outcomes = new Map<Contender, Outcome>();
  const considered: Contender[] = [];
  for (const [rank, contender] of contenders.entries()) {
    if (rank >= MOST_CONSIDERED && !contender.followed) continue;
    if (considered.some((better) => isDuplicate(better, contender))) outcomes.set(contender, "duplicate");
    else considered.push(contender);
  }
  const concepts = [...plan.subject, ...plan.related];
  const offers = chancesOf(considered)
    .map((chance, i) => ({ chance, contender: considered[i]! }))
    .sort((a, b) => b.chance - a.chance);

  const chosen: Excerpt[] = [];
  let tokens = 0;
  for (const { chance, contender } of offers) {
    const isBest = contender === considered[0];
    if (!isBest && chance < T.lambda * 10) break;
    const sentences = sentencesOf(contender, concepts);
    const excerpt =
      isBest || !plan.uses("trimming")
        ? whole(contender, sentences)
        : trimmed(contender, sentences, T.lambda / chance);
    const share = sentences.reduce((sum, sentence, i) => sum + (excerpt.kept[i] ? sentence.share : 0), 0);
    if (!isBest && chance * share < T.lambda * tokensOf(excerpt)) continue;
    if (!isBest && tokens + tokensOf(excerpt) > T.cap) outcomes.set(contender, "over-budget");
    else {
      outcomes.set(contender, excerpt.kept.includes(false) ? "trimmed" : "sent");
      chosen.push(excerpt);
      tokens += tokensOf(excerpt);
    }
  }
  return { runs: runsOf(chosen.sort((a, b) => b.contender.score - a.contender.score)), outcomes };
}

/** The scores as probabilities. When even the best is poor, its lead over the others means less. */
function chancesOf(contenders: Contender[]): number[] {
  const [best] = contenders;
  if (!best) return [];
  const temperature = best.logit === undefined ? T.zhT : 1 + T.flat * Math.max(0, T.flatFrom - best.logit);
  const odds = contenders.map(({ score }) => Math.exp((score - best.score) / temperature));
  const total = odds.reduce((sum, value) => sum + value, 0);
  return contenders.map(({ followed = 0 }, i) => Math.max(odds[i]! / total, followed));
}

const wordSets = new WeakMap<Contender, Set<string>>();
const wordSetOf = (contender: Contender) =>
  wordSets.get(contender) ?? wordSets.set(contender, new Set(contender.keys.split(" "))).get(contender)!;

/** The same paragraph in last year's report, with other figures, is no duplicate. */
function isDuplicate(better: Contender, other: Contender): boolean {
  const [known, words] = [wordSetOf(better), wordSetOf(other)];
  let novel = 0;
  for (const word of words)
    if (!known.has(word) && (/\d/.test(word) || ++novel > words.size * (1 - LEAST_SHARED_WORDS)))
      return false;
  return true;
}

function runsOf(excerpts: Excerpt[]): Excerpt[][] {
  const runs: Excerpt[][] = [];
  for (const excerpt of excerpts.toSorted((a, b) => a.contender.passage.id - b.contender.passage.id)) {
    const [before, passage] = [runs.at(-1)?.at(-1)?.contender.passage, excerpt.contender.passage];
    if (
      before?.id === passage.id - 1 &&
      before.sectionId === passage.sectionId &&
      before.head === passage.head
    )
      runs.at(-1)!.push(excerpt);
    else runs.push([excerpt]);
  }
  const rankOf = (run: Excerpt[]) => Math.min(...run.map((excerpt) => excerpts.indexOf(excerpt)));
  return runs.sort((a, b) => rankOf(a) - rankOf(b));
}
