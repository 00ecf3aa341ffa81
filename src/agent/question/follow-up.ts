import { isUnspaced } from "../../base/text/words.js";
import { CARRIES_ON } from "../../search/query/parse.js";
import type { SearchResult } from "../../search/result.js";
import type { TraceInput } from "../../traces/trace.js";
import { seamsOf, shareKnown, termsOf } from "../citations/terms.js";

export const POINTS_BACK =
  /\b(it|its|they|them|their|he|she|his|her|him|this|that|these|those|there|then|same)\b|[它他她其该此这那]/i;
const ASKS_FOR_MORE =
  /\b(tell|more|please|elaborate|explain|continue|go on|details?|further|else|examples?)\b|详细|具体|还有|更多|继续|展开|解释|举个?例子?|[说讲]{2}|一[下点些]/gi;

const LEAST_WORDS_ALONE = 3;
const SURE = { logit: 5, shareOfWords: 0.8 };

export const substanceOf = (question: string): string[] => termsOf(question.replace(ASKS_FOR_MORE, " "));

/** What a question is about, in words. A single Chinese character is seldom one. */
function subjectWordsOf(question: string): string[] {
  const isSeam = seamsOf(question);
  return substanceOf(question).filter((term) => !isSeam(term) && !(isUnspaced(term) && term.length === 1));
}

/** Whether a question could not be searched as it stands. */
export const leansOnChat = (question: string): boolean =>
  CARRIES_ON.test(question) || POINTS_BACK.test(question) || subjectWordsOf(question).length < 2;

/** Whether a text has none of the words that a question is about. */
export const misses = (text: string, question: string): boolean =>
  shareKnown(subjectWordsOf(question), new Set(termsOf(text))) === 0;

/** Whether a follow-up says so much, and is so clearly answered, that no rewrite could help. */
export async function standsAlone(question: string, search: () => Promise<SearchResult>): Promise<boolean> {
  const words = subjectWordsOf(question);
  if (leansOnChat(question) || words.length < LEAST_WORDS_ALONE) return false;
  const { signals, passages } = await search();
  if (signals.logit !== undefined) return signals.logit >= SURE.logit;
  return shareKnown(words, new Set(termsOf(passages[0]?.text ?? ""))) >= SURE.shareOfWords;
}

/** The questions of a chat, less those such as "Tell me more", which only ask the one before again. */
export function questionsOf({ question, history }: TraceInput): string[] {
  const questions = [...history.map((turn) => turn.question), question];
  const onlyAsksForMore = (asked: string) => asked.search(ASKS_FOR_MORE) >= 0 && !substanceOf(asked).length;
  return questions.filter((asked, i) => i === 0 || !onlyAsksForMore(asked));
}
