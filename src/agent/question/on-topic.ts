import { stemmer } from "stemmer";
import { isUnspaced, wordsOf } from "../../base/text/words.js";
import type { SearchResult } from "../../search/result.js";
import { shareKnown } from "../citations/terms.js";

/** The range of library sizes, in passages, over which the bars were measured. They hold level outside it. */
const SIZES = { least: 20, most: 6000 };
/** Beyond `telling`, a cosine says more about the embedder than about the passage. */
const COSINE = { telling: 0.5, typical: 0.3 };
/** Among so few passages, a cosine above the typical seldom comes by chance, while a question in other words has nothing else. */
const FEW_PASSAGES = 100;
/** Where every passage has the question's words they weigh nothing, so there their plain share counts too. */
const UNWEIGHTED_SHARE = 0.4;

/**
 * Whether a search among this many passages found anything on the question's subject. No one signal is enough to say.
 * The weights are log-odds from logistic regressions of a library's own questions against another's. Each bar rises
 * with the library's size, as the best match by chance does. docs/answers.md has the error rates.
 */
export function isOnTopic({ passages, signals, words }: SearchResult, among: number): boolean {
  if (!passages.length || !words.length) return passages.length > 0;
  const { logit, keyword, coverage, inEvidence, inTitle, openingInDocument, onlyElsewhere } = signals;
  const size = Math.log(Math.min(Math.max(among, SIZES.least), SIZES.most));
  const cosine = Math.min(signals.cosine ?? COSINE.typical, COSINE.telling);
  if (logit !== undefined) {
    const odds = 0.7 * logit + 5 * cosine - 0.55 * onlyElsewhere - 1.6 * Number(signals.unknownName);
    // Questions to a small library are mostly in other words than its own, so its bar is lower still.
    return odds > Math.min(1.03 * size - 8.2, 1.5 * size - 11);
  }

  if (cosine === COSINE.telling) return true;
  const unweighted = shareKnown(words.map(stemmer), new Set(wordsOf(passages[0]!.text).map(stemmer)));
  if (among <= FEW_PASSAGES && (cosine > COSINE.typical || unweighted > UNWEIGHTED_SHARE)) return true;
  // A long question is less likely than a short one to be covered by chance, but gathers more BM25 by it.
  const length = Math.log(words.length);
  if (!words.some(isUnspaced))
    return Math.max(coverage, unweighted - 0.25) + 0.05 * length > 0.03 + 0.056 * size;
  const odds =
    8.6 * Math.log1p(keyword) - 4.3 * length + 4.8 * inEvidence + 16 * inTitle + 2 * openingInDocument;
  return odds > 1.55 * size - 5.8;
}
