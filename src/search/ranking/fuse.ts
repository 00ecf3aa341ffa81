import { splitSentences } from "../../base/text/sentences.js";
import { isUnspaced } from "../../base/text/words.js";
import { textOf } from "../../store/passage.js";
import { coverage, keysOf, occurrences } from "../query/concepts.js";
import { T } from "../t.js";
import { bestFirst, type Contender, fusedScoreOf } from "./contender.js";
import type { Gathered } from "./gather.js";
import type { Plan } from "./plan.js";
import { preferencesFor } from "./preferences.js";

const BM25 = { k1: 0.9, b: 0.4 };
/** Puts an even chance of a good match at about zero. */
const BIAS = -8;

/** Scores contenders by words and meaning together, and sorts them. `cosineWeight` is 1 where the embedder knows the language. */
export function fuse(contenders: Contender[], plan: Plan, gathered: Gathered, cosineWeight: number): void {
  const { subject, concepts } = plan;
  const meanLength = contenders.reduce((sum, { keys }) => sum + keys.length, 0) / contenders.length;
  for (const contender of contenders) {
    contender.section = gathered.sections.get(contender.passage.sectionId);
    if (plan.uses("keywords")) contender.keyword = bm25(contender, plan, meanLength) || undefined;
  }
  const best = (field: "keyword" | "section") =>
    Math.max(0, ...contenders.map((contender) => contender[field] ?? 0)) || 1;
  const [bestKeyword, bestSection] = [best("keyword"), best("section")];
  const pairs = pairsOf(plan);
  const preferences = preferencesFor(plan, gathered);

  for (const contender of contenders) {
    const { keyword = 0, section = 0, keys, passage } = contender;
    const bestSentence = () =>
      Math.max(...splitSentences(textOf(passage)).map((sentence) => coverage(keysOf(sentence), subject)));
    const words =
      keyword &&
      (T.keyword * keyword) / bestKeyword +
        T.keywordAbs * keyword +
        T.coverage * coverage(keys + impliedKeys(contender, plan), concepts) +
        T.sentence * bestSentence() +
        (T.pairs * pairs.filter((pair) => keys.includes(pair)).length) / (pairs.length || 1);
    contender.match = BIAS + words + (T.section * section) / bestSection;
    contender.preferences = preferences(contender);
  }
  // A passage that is not embedded yet is given the cosine that its rank by words would suggest.
  const cosines = contenders.flatMap(({ cosine }) => cosine ?? []).sort((a, b) => b - a);
  for (const [rank, contender] of contenders.sort((a, b) => b.match - a.match).entries()) {
    contender.match +=
      T.cosine *
      (cosineWeight * (contender.cosine ?? cosines[rank] ?? cosines.at(-1) ?? TYPICAL_COSINE) +
        (1 - cosineWeight) * TYPICAL_COSINE);
    contender.score = fusedScoreOf(contender);
  }
  contenders.sort(bestFirst);
}
const TYPICAL_COSINE = 0.4;

/** Every passage of a named document counts as holding that name: a report rarely repeats its company and year. */
function impliedKeys({ content }: Contender, { sources, concepts, subject }: Plan): string {
  const isThis = ({ contentId }: { contentId: number }) => contentId === content.id;
  const naming = sources.meant.some(isThis) ? concepts.filter((concept) => !subject.includes(concept)) : [];
  return keysOf(sources.spelled.find(isThis)?.name ?? "") + naming.map(({ key }) => key).join("");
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
