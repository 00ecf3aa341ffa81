import { chineseWordsOf, GRAMMAR, knownPlacesIn, SURNAMES } from "../../base/text/chinese.js";

const NAME_ENDING =
  /^[省市县区州郡镇乡村岛湖河江山湾港路街站寺宫朝队党族]|^(大学|学院|公司|集团|银行|医院|中学)/;
/** 华北地区 is 华北. */
const SAYS_ITS_KIND = /(?<=..)(?:地区|[省市])$/;
/** Characters that mostly spell foreign names. */
const SOUNDS = /[斯尔克姆兹洛纳罗尼亚拉蒂迪莱曼弗奥瓦卡塔娜丽莉伊艾埃鲁廷顿逊玛帕佩诺萨瑟·]/g;

/**
 * The Chinese names in a sentence that its source lacks. Nothing marks a name in Chinese, so this takes the words that
 * the source lacks, and keeps those that look like one: by a surname, an ending, foreign sounds or title marks.
 */
export function chineseNamesLacking(sentence: string, source: string): string[] {
  const known = [...knownPlacesIn(sentence), ...(sentence.match(/(?<=《)[^《》]+(?=》)/g) ?? [])];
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
