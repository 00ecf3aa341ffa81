/** A number in a text, as a value. */
export interface Figure {
  text: string;
  index: number;
  value: number;
  /** What its last digit is worth, which is as far as it may have been rounded. */
  step: number;
  kind: "year" | "percent" | "amount";
  /** Spelt out, so that it may be a count of things that the source only lists. */
  spelt: boolean;
  /** As a sign, where one is written beside it. */
  currency?: string;
}

const SCALES: Record<string, number> = {
  ...{ hundred: 1e2, thousand: 1e3, million: 1e6, billion: 1e9, trillion: 1e12 },
  ...{ k: 1e3, m: 1e6, mn: 1e6, bn: 1e9 },
  ...{ 十: 10, 百: 1e2, 千: 1e3, 万: 1e4, 百万: 1e6, 千万: 1e7, 亿: 1e8, 万亿: 1e12 },
};
const SMALL =
  `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const HAN_DIGITS = "零一二三四五六七八九";

const SCALE =
  "[ -]?(?:hundred|thousand|million|billion|trillion|mn|bn)\\b|k\\b|(?<=[$€£][\\d.,]+)m\\b| ?(?:万亿|[百千]万|[千万亿](?![米克瓦]))";
const FIGURE = new RegExp(
  // Digits within a name, as in H1N1 or COVID-19, are checked with the name.
  `(?:(?<![a-z\\d]|[a-z]-|\\d\\.)(?<digits>\\d{1,3}(?:,\\d{3})+(?!\\d)(?:\\.\\d+)?|\\d+(?:\\.\\d+)?)` +
    `|\\b(?<words>(?:${TENS.join("|")})(?:[ -](?:${SMALL.slice(1, 10).join("|")}))?|${SMALL.join("|")})\\b` +
    `|(?:百分之)?(?<han>[${HAN_DIGITS}〇两十][${HAN_DIGITS}〇两十百千万亿]*))(?<scale>${SCALE})?(?<percent> ?(?:[%％]|per ?cent\\b))?`,
  "gi",
);
const UNIT_LINE = /\bin (thousand|million|billion)s\b|单位\s*[:：]\s*(?:人民币)?([百千]万|[千万亿])/gi;
const HEDGE = /(about|around|approximately|roughly|nearly|almost|some|over|~|约|近)\s*\p{Sc}?$/iu;
const REFERENCE_MARK = /\[\d{1,3}(?:\s*[,–-]\s*\d{1,3})*\]/g;

function hanValue(numeral: string): number {
  let [total, group, digits] = [0, 0, 0];
  for (const character of numeral.replaceAll("两", "二").replaceAll("〇", "零")) {
    const scale = SCALES[character];
    if (!scale) digits = digits * 10 + HAN_DIGITS.indexOf(character);
    else if (scale < 1e4) [group, digits] = [group + (digits || 1) * scale, 0];
    else if (scale === 1e4) [total, group, digits] = [total + (group + digits) * scale, 0, 0];
    else [total, group, digits] = [(total + group + digits) * scale, 0, 0];
  }
  return total + group + digits;
}

const wordValue = (words: string) =>
  words
    .toLowerCase()
    .split(/[ -]/)
    .reduce(
      (sum, word) => sum + (TENS.includes(word) ? 20 + 10 * TENS.indexOf(word) : SMALL.indexOf(word)),
      0,
    );

/** Yuan and yen share a sign, and a bare 元 may be any dollar. */
const CURRENCIES: [sign: string, before: RegExp, after: RegExp][] = [
  ["$", /(\$|USD) ?$/, /^ ?(dollars?\b|USD|美元)/],
  ["€", /(€|EUR) ?$/, /^ ?(euros?\b|EUR|€(?! ?\d)|欧元)/],
  ["£", /(£|GBP) ?$/, /^ ?(GBP|英镑)/],
  ["¥", /([¥￥]|RMB|CNY) ?$/, /^ ?(yuan\b|yen\b|RMB|日元|元?人民币)/],
];

const currencyAround = (before: string, after: string) =>
  CURRENCIES.find(([, leads, follows]) => leads.test(before) || follows.test(after))?.[0];

export function figuresIn(given: string): Figure[] {
  const text = given
    .replace(/[０-９]/g, (digit) => digit.normalize("NFKC"))
    .replace(REFERENCE_MARK, (mark) => " ".repeat(mark.length));
  return [...text.matchAll(FIGURE)].map(({ 0: written, index, groups }) => {
    const { digits, words, han, scale: scaleWord, percent } = groups!;
    const plain = digits?.replaceAll(",", "");
    const base = plain ? Number(plain) : words ? wordValue(words) : hanValue(han!);
    const scale = SCALES[scaleWord?.replace(/^[ -]/, "").toLowerCase() ?? ""] ?? 1;
    const isYear =
      scale === 1 &&
      (/^(1\d|20)\d\d$/.test(digits ?? "") || (base > 1000 && text[index + written.length] === "年"));
    const [whole = "", decimals = ""] = (plain ?? String(base)).split(".");
    const zeros = decimals ? 0 : whole.length - whole.replace(/(?<=.)0+$/, "").length;
    // "1,600" may be rounded; "150" and "3000" are, only if the text says so.
    const isRound =
      HEDGE.test(text.slice(Math.max(0, index - 16), index)) ||
      (whole.length - zeros > 1 && (zeros > 1 || scale > 1));
    return {
      text: written,
      index,
      value: base * scale,
      step: scale * 10 ** (isRound && !isYear && zeros ? zeros : -decimals.length),
      kind: percent || written.startsWith("百分之") ? "percent" : isYear ? "year" : "amount",
      spelt: !digits,
      currency: currencyAround(text.slice(Math.max(0, index - 4), index), text.slice(index + written.length)),
    };
  });
}

/** `figures` are some of the text's own, in order. */
export const withoutFigures = (text: string, figures: Figure[]): string =>
  figures.reduceRight(
    (rest, { index, text }) => `${rest.slice(0, index)} ${rest.slice(index + text.length)}`,
    text,
  );

/** What a unit line such as "in millions" multiplies a passage's figures by. */
export const scalesIn = (text: string): number[] =>
  [...text.matchAll(UNIT_LINE)].map(([, english, chinese]) => SCALES[(english ?? chinese)!.toLowerCase()]!);

/** Whether the claimed figure is the source's, rounded or written on another scale. */
export function agrees(claimed: Figure, source: Figure, scales: number[]): boolean {
  if (claimed.kind === "year" || source.kind === "year") return claimed.value === source.value;
  if (claimed.currency && source.currency && claimed.currency !== source.currency) return false;
  const asShare = claimed.kind === "percent" && source.kind !== "percent" && source.value < 1 ? [100] : [];
  return [1, ...scales, ...asShare].some(
    (scale) => Math.abs(source.value * scale - claimed.value) <= claimed.step * 0.500001,
  );
}
