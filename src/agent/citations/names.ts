import { stemmer } from "stemmer";
import { fold, wordsOf } from "../../base/text/words.js";
import { termsOf } from "./terms.js";

/** A word of a sentence that names something, with the words on either side. */
export interface Name {
  text: string;
  before: string;
  after: string;
  /** It opens the sentence, so its capital says little. */
  opening: boolean;
}

const CASED_WORD = /(?:(?!\p{Script=Han})[\p{L}\p{M}\d])+(?:-\d+\b)?/gu;

/** Capitalised words, acronyms and codes. Months and weekdays are among them. */
export function namesIn(sentence: string): Name[] {
  const words = [...sentence.matchAll(CASED_WORD)];
  const neighbour = (i: number) => fold(words[i]?.[0] ?? "");
  return words.flatMap(({ 0: text, index }, i) => {
    const isCode = /.\p{Lu}|\p{L}-?\d/u.test(text);
    if (!isCode && !(/^\p{Lu}/u.test(text) && termsOf(text).length)) return [];
    const opening = !isCode && /(^|[:|.!?])[^\p{L}\d]*$/u.test(sentence.slice(0, index));
    // "Later, …" is no name.
    if (opening && /^[,:]|^\*/.test(sentence.slice(index + text.length))) return [];
    return { text, before: neighbour(i - 1), after: neighbour(i + 1), opening };
  });
}

/** Whether a text has this name: as it is, inflected, abbreviated, or spelt out as an acronym's words. */
export function mentions(text: string, name: string): boolean {
  const words = wordsOf(text);
  const wanted = wordsOf(name).join("");
  const singular = name.replace(/(?<=\p{Lu})s$/u, "");
  const isSame = (word: string, i: number) =>
    word + (words[i + 1] ?? "") === wanted ||
    stemmer(word) === stemmer(wanted) ||
    (!/\d/.test(wanted) &&
      Math.min(word.length, wanted.length) >= 5 &&
      word.startsWith(wanted.slice(0, -1))) ||
    (word.length === 3 && MONTH.test(wanted) && wanted.startsWith(word));
  if (words.some(isSame)) return true;
  if (!/^\p{Lu}{2,}$/u.test(singular)) return false;
  const capitals = text.match(/\b\p{Lu}/gu)?.join("") ?? "";
  const initials = words.filter((word) => word.length > 3).map((word) => word[0]);
  return capitals.includes(singular) || (singular.length > 2 && initials.join("").includes(fold(singular)));
}

export const MONTHS =
  "january february march april may june july august september october november december".split(" ");
const MONTH = new RegExp(`^(${MONTHS.join("|")})$`);

const SURNAMES =
  "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡余杜叶程苏魏吕丁沈姚卢姜崔钟谭陆汪范金石廖贾夏韦傅白邹孟熊秦邱江尹薛段雷侯龙史陶黎贺顾毛郝龚邵钱严戴莫孔汤萧";
const PLACES =
  "中国 北京 上海 天津 重庆 广东 广西 山东 山西 河南 河北 湖南 湖北 江苏 江西 浙江 安徽 福建 四川 贵州 云南 陕西 甘肃 青海 辽宁 吉林 黑龙江 " +
  "海南 台湾 香港 澳门 西藏 新疆 宁夏 内蒙古 广州 深圳 南京 杭州 苏州 武汉 成都 西安 长沙 沈阳 青岛 厦门 台北 东京 伦敦 巴黎 纽约 柏林 莫斯科 " +
  "苏联 亚洲 欧洲 非洲 美洲 太平洋 大西洋 印度洋";
const NAME_ENDING =
  /^[省市县区州郡镇乡村岛湖河江山湾港路街站寺宫朝队党族]|^(大学|学院|公司|集团|银行|医院|中学)/;
/** Characters that mostly spell foreign names. */
const SOUNDS = /[斯尔克姆兹洛纳罗尼亚拉蒂迪莱曼弗奥瓦卡塔娜丽莉伊艾埃鲁廷顿逊玛帕佩诺萨瑟·]/g;

let chinese: { places: RegExp; segmenter: Intl.Segmenter } | undefined;

function chineseTools() {
  const regions = new Intl.DisplayNames("zh", { type: "region", fallback: "none" });
  const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
  const countries = letters.flatMap((first) => letters.flatMap((second) => regions.of(first + second) ?? []));
  const places = new RegExp([...countries, ...PLACES.split(" ")].join("|"), "g");
  return { places, segmenter: new Intl.Segmenter("zh", { granularity: "word" }) };
}

/**
 * The Chinese names in a sentence that its source lacks. Nothing marks a name in Chinese, so this takes the words that
 * the source lacks, and keeps those that look like one: by a surname, an ending, foreign sounds or title marks.
 */
export function chineseNamesLacking(sentence: string, source: string): string[] {
  if (!/\p{Script=Han}/u.test(sentence)) return [];
  const { places, segmenter } = (chinese ??= chineseTools());
  const known = [...(sentence.match(places) ?? []), ...(sentence.match(/(?<=《)[^《》]+(?=》)/g) ?? [])];
  const names = known.filter((name) => !source.includes(name));
  const pieces = [...segmenter.segment(sentence)];
  const isLacking = ({ segment, index }: Intl.SegmentData) =>
    /^[\p{Script=Han}·]+$/u.test(segment) &&
    (segment.length > 1
      ? !source.includes(segment)
      : !GRAMMAR.includes(segment) &&
        (!source.includes(segment) ||
          ![index - 1, index].some((at) => at >= 0 && source.includes(sentence.slice(at, at + 2)))));
  for (let i = 0; i < pieces.length; i++) {
    const first = i;
    while (pieces[i] && isLacking(pieces[i]!)) i++;
    if (i === first) continue;
    const words = pieces.slice(first, i).map(({ segment }) => segment);
    const run = words.join("");
    const start = pieces[first]!.index;
    // A name that no dictionary has falls apart into single characters.
    const isUnknown = words.some((word, k) => word.length === 1 && words[k + 1]?.length === 1);
    const hasSurname =
      words.some(
        (word, k) =>
          SURNAMES.includes(word[0]!) && (word.length === 3 || (word.length === 1 && k < words.length - 1)),
      ) ||
      (run.length === 1 && SURNAMES.includes(run) && source.includes(sentence.slice(start + 1, start + 3))) ||
      (run.length <= 2 && SURNAMES.includes(pieces[first - 1]?.segment ?? "-"));
    const ends = [sentence.slice(start + run.length), run.slice(-1), run.slice(-2)];
    const hasEnding = run.length > 1 && ends.some((end) => NAME_ENDING.test(end));
    if (isUnknown || hasSurname || hasEnding || (run.match(SOUNDS)?.length ?? 0) * 3 >= run.length + 1)
      names.push(run);
  }
  return [...new Set(names)];
}

const GRAMMAR =
  "的了是在和与及或被把有为由于从向对以而也都就还又其之该此这那它他她们等中上下后前时所将会能可要并但即则叫称名指共约个年月日";
