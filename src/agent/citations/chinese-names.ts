import { chineseWordsOf } from "./terms.js";

const SURNAMES =
  "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡余杜叶程苏魏吕丁沈姚卢姜崔钟谭陆汪范金石廖贾夏韦傅白邹孟熊秦邱江尹薛段雷侯龙史陶黎贺顾毛郝龚邵钱严戴莫孔汤萧";
const PLACES =
  "中国 北京 上海 天津 重庆 广东 广西 山东 山西 河南 河北 湖南 湖北 江苏 江西 浙江 安徽 福建 四川 贵州 云南 陕西 甘肃 青海 辽宁 吉林 黑龙江 " +
  "海南 台湾 香港 澳门 西藏 新疆 宁夏 内蒙古 广州 深圳 南京 杭州 苏州 武汉 成都 西安 长沙 沈阳 青岛 厦门 台北 东京 伦敦 巴黎 纽约 柏林 莫斯科 " +
  "苏联 亚洲 欧洲 非洲 美洲 太平洋 大西洋 印度洋";
const NAME_ENDING =
  /^[省市县区州郡镇乡村岛湖河江山湾港路街站寺宫朝队党族]|^(大学|学院|公司|集团|银行|医院|中学)/;
/** 华北地区 is 华北. */
const SAYS_ITS_KIND = /(?<=..)(?:地区|[省市])$/;
/** Characters that mostly spell foreign names. */
const SOUNDS = /[斯尔克姆兹洛纳罗尼亚拉蒂迪莱曼弗奥瓦卡塔娜丽莉伊艾埃鲁廷顿逊玛帕佩诺萨瑟·]/g;

/** Single characters that join words, and are never part of a name that is looked for. */
const GRAMMAR =
  "的了是在和与及或被把有为由于从向对以而也都就还又其之该此这那它他她们等中上下后前时所将会能可要并但即则叫称名指共约个年月日过到着";

let places: RegExp | undefined;

function placePattern(): RegExp {
  const regions = new Intl.DisplayNames("zh", { type: "region", fallback: "none" });
  const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
  const countries = letters.flatMap((first) => letters.flatMap((second) => regions.of(first + second) ?? []));
  return new RegExp([...countries, ...PLACES.split(" ")].join("|"), "g");
}

/**
 * The Chinese names in a sentence that its source lacks. Nothing marks a name in Chinese, so this takes the words that
 * the source lacks, and keeps those that look like one: by a surname, an ending, foreign sounds or title marks.
 */
export function chineseNamesLacking(sentence: string, source: string): string[] {
  places ??= placePattern();
  const known = [...(sentence.match(places) ?? []), ...(sentence.match(/(?<=《)[^《》]+(?=》)/g) ?? [])];
  const names = known.filter((name) => !source.includes(name));
  const pieces = chineseWordsOf(sentence);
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
    const ends = [
      sentence.slice(start + run.length),
      ...(run.length > 2 ? [run.slice(-1), run.slice(-2)] : []),
    ];
    const hasEnding =
      run.length > 1 && !GRAMMAR.includes(run[0]!) && ends.some((end) => NAME_ENDING.test(end));
    if (isUnknown || hasSurname || hasEnding || (run.match(SOUNDS)?.length ?? 0) * 3 >= run.length + 1)
      names.push(run);
  }
  return [...new Set(names)].filter((name) => !source.includes(name.replace(SAYS_ITS_KIND, "")));
}

const CONTEXT = 3;
/** "It", "this road": an answer rightly puts the name in their place. */
const STANDS_FOR_A_NAME = /^[本该这此其他她它牠]/;

/**
 * Runs of Chinese that stand, between the same words, in the place of another run of the source.
 * Two characters for two is how a synonym looks, so that counts only where the new ones start with a surname.
 */
export function chineseSubstitutes(sentence: string, source: string): string[] {
  const substitutes: string[] = [];
  for (let start = 0; start < sentence.length; start++) {
    const before = sentence.slice(Math.max(0, start - CONTEXT), start);
    const at = source.indexOf(before) + before.length;
    if (!source.includes(before) || source.includes(before + sentence[start])) continue;
    for (let end = start + 2; end <= Math.min(start + 8, sentence.length - 1); end++) {
      const run = sentence.slice(start, end);
      const length = source.slice(at, at + 10 + CONTEXT).indexOf(sentence.slice(end, end + CONTEXT));
      if (length < 0) continue;
      const isPlain =
        /^[\p{Script=Han}·]+$/u.test(run) && ![...run].some((character) => GRAMMAR.includes(character));
      const isNameLike = run.length > 2 || SURNAMES.includes(run[0]!);
      if (
        length >= 2 &&
        isPlain &&
        isNameLike &&
        !source.includes(run) &&
        !STANDS_FOR_A_NAME.test(source.slice(at)) &&
        !sentence.includes(source.slice(at, at + length))
      )
        substitutes.push(run);
      break;
    }
  }
  return substitutes;
}
