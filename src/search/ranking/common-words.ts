import type { IdRanges } from "../../store/id-ranges.js";
import type { Hit, Keywords } from "../../store/keywords.js";
import type { Concept } from "../query/concepts.js";

/** In passages that hold the words. Scoring a passage costs ten times as much as reading past it. */
const BUDGET = { scored: 20_000, read: 300_000 };

const termsOf = (concepts: Concept[]) => concepts.flatMap(({ terms }) => terms);

/** The first concepts whose counts add up to no more than `budget`, and the first in any case. */
function affordable(rarestFirst: Concept[], budget: number): Concept[] {
  let sum = 0;
  return rarestFirst.filter(({ count }, i) => (sum += count) <= budget || i === 0);
}

/**
 * A keyword search whose cost does not grow with the library. The rarest words choose the hits, commoner ones only
 * add to their scores, and the commonest are left to fusion. In a small library every word is of the first kind.
 */
export function searchByConcepts(
  keywords: Keywords,
  level: "passage" | "section",
  concepts: Concept[],
  limit: number,
  ranges?: IdRanges,
): Hit[] {
  const rarestFirst = concepts.filter(({ count }) => count).sort((a, b) => a.count - b.count);
  const choosing = affordable(rarestFirst, BUDGET.scored);
  const common = rarestFirst.slice(choosing.length);
  if (!common.length) return keywords.search(level, termsOf(choosing), limit, ranges);

  const helping = affordable(common, BUDGET.read);
  // When even the rarest word is common, a hit needs the next as well.
  const required = choosing[0]!.count > BUDGET.scored ? helping.splice(0, 1) : [];
  const refinement = { required: termsOf(required), helping: termsOf(helping) };
  const hits = keywords.search(level, termsOf(choosing), limit, ranges, refinement);
  if (hits.length) return hits;
  // The rarest word may be in another part of the library than the one searched, or never be near the next.
  return searchByConcepts(keywords, level, common, limit, ranges);
}
