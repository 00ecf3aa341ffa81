import type { Store } from "../../store/store.js";
import { type Contender, contendersFor } from "../ranking/contender.js";
import { type Concept, shareOfQuery } from "../query/concepts.js";
import type { Plan } from "../ranking/plan.js";
import type { Outcome } from "../result.js";
import { duplicateFinder } from "./duplicates.js";
import {
  edge,
  type Excerpt,
  LEAST_SIZE,
  RUN_ON,
  sentencesOf,
  sizeOf,
  tokensOf,
  trimmed,
  whole,
} from "./excerpt.js";

export interface Selection {
  /** Runs of neighbouring passages, best first. */
  runs: Excerpt[][];
  /** A contender that is absent was too weak. */
  outcomes: Map<Contender, Outcome>;
}

const MOST_CONSIDERED = 30;
/** The chance of holding the answer that a token must buy: a passage of 100 tokens needs 2.6%. */
const PRICE = 0.00026;
const SENTENCE_PRICE = 1.5 * PRICE;
const LEAST_TOKENS = 10;
const MOST_TOKENS = 800;
/** How far apart two scores must be for one passage to be e times likelier: when the best is sure, and more with doubt. */
const SPREAD = { fused: 2.5, perShareMissing: 3.5, reranked: 1, perLogitOfDoubt: 0.1 };
const SURE_LOGIT = 5;
/** Without the reranker the chances are flatter, and overrate the many weak passages. */
const UNRERANKED_DISCOUNT = 0.87;

/**
 * Every token delays the answer, so a passage is sent only if its chance of holding the answer is worth its
 * length. One clear winner goes alone; among many doubtful ones, the best sentences of several do.
 * A query that is one of several has only its `share` of the chances and of the tokens.
 */
export function selectEvidence(store: Store, contenders: Contender[], plan: Plan, share: number): Selection {
  const outcomes = new Map<Contender, Outcome>();
  const isDuplicate = duplicateFinder();
  // By document, since following may have added more of their passages.
  const lookAlikes = new Set(
    contenders.flatMap(({ content, isLookAlike }) => (isLookAlike ? content.id : [])),
  );
  const considered: Contender[] = [];
  for (const [rank, contender] of contenders.entries()) {
    if (rank >= MOST_CONSIDERED && !contender.followed) continue;
    if (lookAlikes.has(contender.content.id)) outcomes.set(contender, "look-alike");
    else if (isDuplicate(contender)) outcomes.set(contender, "duplicate");
    else considered.push(contender);
  }
  const concepts = [...plan.subject, ...plan.related];
  const offers = chancesOf(considered, plan)
    .map((chance, i) => ({ chance: chance * share, contender: considered[i]! }))
    .sort((a, b) => b.chance - a.chance);

  const chosen = new Map<number, Excerpt>();
  for (const { chance, contender } of offers) {
    const isBest = contender === considered[0];
    if (!isBest && chance < PRICE * LEAST_TOKENS) break;
    const sentences = sentencesOf(contender, concepts);
    const excerpt =
      isBest || !plan.uses("trimming")
        ? whole(contender, sentences)
        : trimmed(contender, sentences, SENTENCE_PRICE / chance);
    const offer = [excerpt, ...surroundings(store, excerpt, concepts)];
    const kept = sentences.reduce((sum, sentence, i) => sum + (excerpt.kept[i] ? sentence.share : 0), 0);
    if (!isBest && chance * kept < PRICE * tokensOf(offer)) continue;
    offer.push(...sequel(store, excerpt, chance, concepts));
    if (!isBest && tokensOf([...chosen.values(), ...offer]) > MOST_TOKENS * share)
      outcomes.set(contender, "over-budget");
    else
      for (const each of offer)
        chosen.set(each.contender.passage.id, merged(each, chosen.get(each.contender.passage.id)));
  }
  for (const contender of contenders) {
    const kept = chosen.get(contender.passage.id)?.kept;
    if (kept) outcomes.set(contender, kept.includes(false) ? "trimmed" : "sent");
  }
  return {
    runs: runsOf([...chosen.values()].sort((a, b) => b.contender.score - a.contender.score)),
    outcomes,
  };
}

/** A passage can be chosen both for itself and as another's surroundings. */
const merged = (excerpt: Excerpt, earlier?: Excerpt): Excerpt =>
  earlier ? { ...earlier, kept: earlier.kept.map((kept, i) => kept || excerpt.kept[i]!) } : excerpt;

/** A scrap, such as a caption or a line of a slide, means little without what stands beside it on its page. */
function surroundings(store: Store, scrap: Excerpt, concepts: Concept[]): Excerpt[] {
  const { passage, score } = scrap.contender;
  const found: Excerpt[] = [];
  for (const step of [1, -1, 2, -2, 3, -3]) {
    const lacking = LEAST_SIZE - sizeOf([scrap, ...found]);
    if (lacking <= 0) break;
    const [beside] = contendersFor(store, [passage.id + step]);
    if (beside?.passage.sectionId === passage.sectionId)
      found.push(
        edge({ ...beside, score }, sentencesOf(beside, concepts), step > 0 ? "start" : "end", lacking),
      );
  }
  return found;
}

/** Where a paragraph was cut just after a likely sentence, the next one, if it is worth its length. */
function sequel(store: Store, excerpt: Excerpt, chance: number, concepts: Concept[]): Excerpt[] {
  const { passage, score } = excerpt.contender;
  const [next] = excerpt.kept.at(-1) ? contendersFor(store, [passage.id + 1]) : [];
  if (next?.passage.sectionId !== passage.sectionId || next.passage.joint.includes("\n")) return [];
  const opening = edge({ ...next, score }, sentencesOf(next, concepts), "start", 0);
  const worth = chance * excerpt.sentences.at(-1)!.share * RUN_ON;
  return worth >= SENTENCE_PRICE * tokensOf([opening]) ? [opening] : [];
}

/** The scores as probabilities. When even the best is poor, its lead over the others means less. */
function chancesOf(contenders: Contender[], plan: Plan): number[] {
  const [best] = contenders;
  if (!best) return [];
  const spread =
    best.logit === undefined
      ? SPREAD.fused + SPREAD.perShareMissing * (1 - shareOfQuery(best.keys, plan.concepts))
      : SPREAD.reranked + SPREAD.perLogitOfDoubt * Math.max(0, SURE_LOGIT - best.logit);
  const odds = contenders.map(({ score, unranked }) =>
    unranked ? 0 : Math.exp((score - best.score) / spread),
  );
  const total = odds.reduce((sum, value) => sum + value, 0);
  const discount = best.logit === undefined ? UNRERANKED_DISCOUNT : 1;
  return contenders.map(({ followed = 0 }, i) => discount * Math.max(odds[i]! / total, followed));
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
