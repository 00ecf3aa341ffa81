import { isUnspaced } from "../../base/text/words.js";
import { coverage, keysOf, occurrences } from "../query/concepts.js";
import { bestFirst, type Contender, fusedScoreOf, isFrom } from "./contender.js";
import type { Gathered } from "./gather.js";
import type { Plan } from "./plan.js";
import { preferencesFor } from "./preferences.js";

/** Log-odds for each signal at its full value, rounded from a softmax regression on English and Chinese questions. */
const WEIGHT = {
  bestKeyword: 1.7,
  keyword: 0.07,
  coverage: 3.2,
  sentence: 2.2,
  pairs: 3.2,
  section: 1.8,
  cosine: 6.5,
};
/** Puts an even chance of a good match at about zero. */
const BIAS = -8;
const BM25 = { k1: 0.9, b: 0.4 };
/** Stands in where there are no vectors to go by, so that scores keep their scale. */
const TYPICAL_COSINE = 0.4;

/** Scores contenders by words and meaning together, and sorts them. `trust` is 1 where the embedder knows the language. */
export function fuse(contenders: Contender[], plan: Plan, gathered: Gathered, trust: number): void {
  const meanLength = contenders.reduce((sum, { keys }) => sum + keys.length, 0) / contenders.length;
  const preferences = preferencesFor(plan, gathered);
  for (const contender of contenders) {
    contender.section = gathered.sections.get(contender.passage.sectionId);
    if (plan.uses("keywords")) contender.keyword = bm25(contender, plan, meanLength) || undefined;
    contender.preferences = preferences(contender);
  }

  const best = (field: "keyword" | "section") =>
    Math.max(0, ...contenders.map((contender) => contender[field] ?? 0)) || 1;
  const [bestKeyword, bestSection] = [best("keyword"), best("section")];
  const pairs = pairsOf(plan);
  for (const contender of contenders) {
    const { keyword = 0, section = 0 } = contender;
    const words =
      keyword &&
      keyword * (WEIGHT.keyword + WEIGHT.bestKeyword / bestKeyword) + closeness(contender, plan, pairs);
    contender.match = BIAS + words + (WEIGHT.section * section) / bestSection;
  }

  const cosines = contenders.flatMap(({ cosine }) => cosine ?? []).sort((a, b) => b - a);
  for (const [rank, contender] of contenders.sort((a, b) => b.match - a.match).entries()) {
    // A passage that is not embedded yet is given the cosine that its rank by words would suggest.
    const cosine = contender.cosine ?? cosines[rank] ?? cosines.at(-1) ?? TYPICAL_COSINE;
    contender.match += WEIGHT.cosine * (trust * cosine + (1 - trust) * TYPICAL_COSINE);
    contender.score = fusedScoreOf(contender);
  }
  contenders.sort(bestFirst);
}

/** What BM25 overlooks: whether the question's words are all there, in one sentence, and side by side. */
function closeness(contender: Contender, plan: Plan, pairs: string[]): number {
  const { keys, sentenceKeys } = contender;
  const sentences = sentenceKeys.map((sentence) => coverage(sentence, plan.subject));
  return (
    WEIGHT.coverage * coverage(keys + impliedKeys(contender, plan), plan.concepts) +
    WEIGHT.sentence * Math.max(...sentences) +
    (WEIGHT.pairs * pairs.filter((pair) => keys.includes(pair)).length) / (pairs.length || 1)
  );
}

/** Every passage of a named document counts as holding that name: a report rarely repeats its company and year. */
function impliedKeys(contender: Contender, { sources, concepts, subject }: Plan): string {
  const naming = sources.meant.some(isFrom(contender))
    ? concepts.filter((concept) => !subject.includes(concept))
    : [];
  return keysOf(sources.spelled.find(isFrom(contender))?.name ?? "") + naming.map(({ key }) => key).join("");
}

function bm25(contender: Contender, plan: Plan, meanLength: number): number {
  const implied = impliedKeys(contender, plan);
  const damping = BM25.k1 * (1 - BM25.b + (BM25.b * contender.keys.length) / meanLength);
  return plan.concepts.reduce((sum, concept) => {
    const count = occurrences(implied, concept) || occurrences(contender.keys, concept);
    return sum + (concept.weight * count * (BM25.k1 + 1)) / (count + damping);
  }, 0);
}

/** The question's neighbouring words, as keys. Chinese is matched by pairs already, so there it is three characters. */
function pairsOf({ query, subject }: Plan): string[] {
  const chain = keysOf(query.question).trim().split(" ");
  const runs = chain.map((key, i) =>
    isUnspaced(key) && key.length === 1 ? [] : chain.slice(i, i + (isUnspaced(key) ? 3 : 2)),
  );
  return runs
    .filter((run) => run.length > 1)
    .map((run) => ` ${run.join(" ")} `)
    .filter((pair) => subject.some(({ key }) => pair.includes(key)));
}
