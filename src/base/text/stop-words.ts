const ENGLISH = `a about after also am an and any are as at be been before being between both but by can could did
  do does doing during each for from had has have having he her here him his how i if in into is it its many me much
  my of on or our s she should so some such t than that the their them then there these they this those to was we
  were what when where which while who whom whose why will with would you your`;
const CHINESE = `的 了 是 在 吗 呢 吧 啊 和 与 及 被 把 有 为 什 么 哪 谁 些 这 那 个 请
  什么 哪些 哪个 哪里 哪一 多少 怎么 怎样 如何 为什 是什 是谁 是哪 在哪 有哪 有什 请问 是多 有多`;

const STOP_WORDS = new Set(`${ENGLISH} ${CHINESE}`.split(/\s+/));

/** For words from `wordsOf`: true of those that give a question its form but not its subject. */
export const isStopWord = (word: string): boolean => STOP_WORDS.has(word);
