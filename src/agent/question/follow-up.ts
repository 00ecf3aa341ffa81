import { isUnspaced } from "../../base/text/words.js";
import type { SearchResult } from "../../search/result.js";
import type { TraceInput } from "../../traces/trace.js";
import { seamsOf, shareKnown, termsOf } from "../citations/terms.js";

const POINTS_BACK =
  /^(and|but|what about|how about)\b|\b(it|its|they|them|their|he|she|his|her|him|this|that|these|those|there|then|same)\b|[它他她其该此这那]|呢[?？]?$/i;
const ASKS_FOR_MORE =
  /\b(tell|more|please|elaborate|explain|continue|go on|details?|further|else|examples?)\b|详细|具体|继续|展开|解释|举个?例子?|[说讲]{2}|一[下点些]/gi;

const LEAST_WORDS_ALONE = 3;
const SURE = { logit: 5, shareOfWords: 0.8 };

/** What a question is about, in words. A single Chinese character is seldom one. */
function subjectWordsOf(question: string): string[] {
  const isSeam = seamsOf(question);
  return termsOf(question.replace(ASKS_FOR_MORE, " ")).filter(
    (term) => !isSeam(term) && !(isUnspaced(term) && term.length === 1),
  );
}

/** Whether a question could not be searched as it stands. */
export const leansOnChat = (question: string): boolean =>
  POINTS_BACK.test(question) || subjectWordsOf(question).length < 2;

/** Whether a follow-up says so much, and is so clearly answered, that no rewrite could help. */
export async function standsAlone(question: string, search: () => Promise<SearchResult>): Promise<boolean> {
  const words = subjectWordsOf(question);
  if (leansOnChat(question) || words.length < LEAST_WORDS_ALONE) return false;
  const { signals, passages } = await search();
  if (signals.logit !== undefined) return signals.logit >= SURE.logit;
  return shareKnown(words, new Set(termsOf(passages[0]?.text ?? ""))) >= SURE.shareOfWords;
}

/** Without a rewrite, a question that leans on the chat is searched with the one before, and alone if it has a subject. */
export function ownWords({ question, history }: TraceInput): string[] {
  const earlier = history.findLast((turn) => !leansOnChat(turn.question)) ?? history.at(-1);
  if (!earlier || !leansOnChat(question)) return [question];
  const joined = `${earlier.question} ${question}`;
  return subjectWordsOf(question).length ? [question, joined] : [joined];
}
