// Nothing marks a word or a name in Chinese. These are the signs that there are.

export const SURNAMES =
  "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡余杜叶程苏魏吕丁沈姚卢姜崔钟谭陆汪范金石廖贾夏韦傅白邹孟熊秦邱江尹薛段雷侯龙史陶黎贺顾毛郝龚邵钱严戴莫孔汤萧";
const PLACES =
  "中国 北京 上海 天津 重庆 广东 广西 山东 山西 河南 河北 湖南 湖北 江苏 江西 浙江 安徽 福建 四川 贵州 云南 陕西 甘肃 青海 辽宁 吉林 黑龙江 " +
  "海南 台湾 香港 澳门 西藏 新疆 宁夏 内蒙古 广州 深圳 南京 杭州 苏州 武汉 成都 西安 长沙 沈阳 青岛 厦门 台北 东京 伦敦 巴黎 纽约 柏林 莫斯科 " +
  "苏联 亚洲 欧洲 非洲 美洲 太平洋 大西洋 印度洋";

/** Single characters that join words, and are never part of a name that is looked for. */
export const GRAMMAR =
  "的了是在和与及或被把有为由于从向对以而也都就还又其之该此这那它他她们等中上下后前时所将会能可要并但即则叫称名指共约个年月日过到着";

let segmenter: Intl.Segmenter | undefined;

/** A Chinese text cut into a dictionary's words. */
export const chineseWordsOf = (text: string): Intl.SegmentData[] => [
  ...(segmenter ??= new Intl.Segmenter("zh", { granularity: "word" })).segment(text),
];

let places: RegExp | undefined;

/** The countries, provinces and large cities in a text. */
export const knownPlacesIn = (text: string): string[] => text.match((places ??= placePattern())) ?? [];

function placePattern(): RegExp {
  const regions = new Intl.DisplayNames("zh", { type: "region", fallback: "none" });
  const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
  const countries = letters.flatMap((first) => letters.flatMap((second) => regions.of(first + second) ?? []));
  return new RegExp([...countries, ...PLACES.split(" ")].join("|"), "g");
}
