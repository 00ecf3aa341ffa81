import { type Concept, keysOf, shareOfQuery, totalWeight } from "./query/concepts.js";
import { capitalisedIn, spelling } from "./query/names.js";
import { type Contender, isFrom } from "./ranking/contender.js";
import type { Plan } from "./ranking/plan.js";
import type { Passage, Signals } from "./result.js";

const LEADING = 20;
/** Rarity says little among fewer passages than this. */
const LEAST_AMONG = 20;

/** What tells whether a search found anything on the question's subject. */
export function signalsOf(
  contenders: Contender[],
  sent: Passage[],
  { concepts, query, sources }: Plan,
): Signals {
  const [best] = contenders;
  const leading = contenders.slice(0, LEADING);
  const highest = (field: "logit" | "cosine") =>
    leading.flatMap((contender) => contender[field] ?? []).sort((a, b) => b - a)[0];
  const inDocument = leading.flatMap(({ content, keys }) => (content === best?.content ? keys : [])).join("");
  const inEvidence = keysOf(sent.flatMap(({ title, headings, text }) => [title, headings, text]).join("\n"));
  const implied = best && sources.meant.some(isFrom(best)) ? keysOf(sources.namingWords.join(" ")) : "";
  // A single Chinese character is seldom a word.
  const words = concepts.filter(({ word }) => word.length > 1);
  const rarest = weightOfUniqueWord(concepts);
  return {
    logit: highest("logit"),
    cosine: highest("cosine"),
    keyword: (best?.keyword ?? 0) / rarest,
    coverage: shareOfQuery((best?.keys ?? "") + implied, concepts),
    inEvidence: shareOfQuery(inEvidence, concepts),
    inTitle: shareOfQuery(keysOf(best?.content.title ?? ""), words),
    openingInDocument: shareOfQuery(inDocument, words.slice(0, 2)),
    onlyElsewhere: totalWeight(words.filter(({ key }) => !inDocument.includes(key))) / rarest,
    unknownName: spelling(capitalisedIn(query), words).some(({ count }) => !count),
  };
}

/** A weight is the logarithm of the passages searched, less that of those which hold the word. */
const weightOfUniqueWord = ([any]: Concept[]) =>
  Math.max(Math.log(LEAST_AMONG), any ? any.weight + Math.log(any.count + 0.5) : 0);
