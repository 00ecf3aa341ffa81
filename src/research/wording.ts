import { figuresIn } from "../agent/citations/figures.js";
import { mentions, namesIn } from "../agent/citations/names.js";
import { differingDenial } from "../agent/citations/negation.js";
import { shareKnown, termsOf } from "../agent/citations/terms.js";
import { isUnspaced, wordsOf } from "../base/text/words.js";

/** The share of a text's telling words that another has. */
export const shareIn = (text: string, other: string): number =>
  shareKnown([...new Set(termsOf(text))], new Set(termsOf(other)));

/** Whether a sentence has a word of the question and, if that has an acronym or a code such as MERS, one of those. */
export function bearsOn(question: string, sentence: string): boolean {
  const codes = namesIn(question).filter(({ text }) => /.\p{Lu}|\d/u.test(text));
  return (
    shareIn(question, sentence) > 0 && (!codes.length || codes.some(({ text }) => mentions(sentence, text)))
  );
}

const segmentsOf = (text: string) =>
  [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)]
    .filter(({ isWordLike }) => isWordLike)
    .map(({ segment }) => segment);

/** The telling words of a text that another lacks, as they are written. */
export function wordsLacking(text: string, other: string): string[] {
  const known = new Set(termsOf(other));
  return segmentsOf(text).filter(
    (word) => (word.length > 1 || !isUnspaced(word)) && termsOf(word).some((term) => !known.has(term)),
  );
}

/** So many words in a row make a clause. */
const CLAUSE = { spaced: 8, unspaced: 28 };

function sharesClause(text: string, other: string): boolean {
  const [words, others] = [wordsOf(text), ` ${wordsOf(other).join(" ")} `];
  const length = CLAUSE[isUnspaced(text) ? "unspaced" : "spaced"];
  return words.slice(length - 1).some((_, i) => others.includes(` ${words.slice(i, i + length).join(" ")} `));
}

const MOST_SWAPPED = 3;

/** Whether two texts are one but for a few telling words, as a contract's clauses for each of its parties are. */
function swapsWords(text: string, other: string): boolean {
  const [a, b] = [segmentsOf(text.toLowerCase()), segmentsOf(other.toLowerCase())];
  while (a.length && a[0] === b[0]) for (const words of [a, b]) words.shift();
  while (a.length && a.at(-1) === b.at(-1)) for (const words of [a, b]) words.pop();
  const swapped = [a, b].map((words) => words.filter((_, i) => a.length !== b.length || a[i] !== b[i]));
  const [own, others] = swapped.map((words) => termsOf(words.join(" ")).join());
  return swapped.every(({ length }) => length <= MOST_SWAPPED) && Boolean(own && others) && own !== others;
}

/** Whether a text says again what an earlier one did. Another figure, name, party or denial is always news. */
export function repeats(text: string, earlier: string): boolean {
  const share = shareIn(text, earlier);
  if (share < 0.85 && !(share >= 0.5 && sharesClause(text, earlier))) return false;
  const known = figuresIn(earlier).map(({ value }) => value);
  return (
    figuresIn(text).every(({ value }) => known.includes(value)) &&
    namesIn(text).every((name) => mentions(earlier, name.text)) &&
    !differingDenial(text, earlier) &&
    !swapsWords(text, earlier)
  );
}

/** Each item that repeats none before it. */
export const withoutRepeats = <T>(items: T[], textOf: (item: T) => string): T[] =>
  items.filter((item, i) => !items.slice(0, i).some((earlier) => repeats(textOf(item), textOf(earlier))));

const FRAMES = [
  /^what (?:do|does) (?:my|the|these|this|our) (?:\w+ ){1,2}say (?:about|on) /i,
  /^(?:please )?(?:write|make|give me) an? (?:\w+ )?(?:report|overview|summary) (?:about|on|of) /i,
  /^(?:please )?(?:compare|summari[sz]e|research|review|tell me about) (?:(?:these|those|my|all|the) )*/i,
  /^请?(?:比较|对比|总结|研究|调研)(?:一下)?(?:这些|这.份)?/,
  /^(?:我的|这些)?(?:论文|文档|资料|文件)[中里]?(?:对于?|关于)|(?:是怎么说的|怎么说|说了些?什么|有什么说法)(?=[?？]?$)/g,
];

/** A request without the words that only ask for a report, which no document will echo. */
export const subjectOf = (topic: string): string =>
  FRAMES.reduce((rest, frame) => rest.replace(frame, ""), topic)
    .replace(/[\s?？.。]+$/, "")
    .trim() || topic;
