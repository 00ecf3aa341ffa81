/** Scripts written without spaces, and their punctuation. Korean has spaces. */
const UNSPACED = "\\u2e80-\\u30ff\\u3400-\\u9fff\\uf900-\\ufaff\\uff00-\\uffef\\u{20000}-\\u{323af}";
const ENDS_UNSPACED = new RegExp(`[${UNSPACED}]$`, "u");
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const EACH_UNSPACED = new RegExp(`[${UNSPACED}]`, "gu");

export const endsUnspaced = (text: string): boolean => ENDS_UNSPACED.test(text.slice(-2));
export const startsUnspaced = (text: string): boolean => STARTS_UNSPACED.test(text);

/** A line's width in a fixed-width font, where a Chinese character takes two columns. */
export const columnsOf = (line: string): number => line.replace(EACH_UNSPACED, "xx").length;

export const endsSentence = (text: string): boolean =>
  /[.!?:;。！？：；…]["'”’)）」』]*$/.test(text.slice(-6));

/** A bullet or an item's number: "•", "2.", "(a)", "三、", "第十二条". */
export const startsItem = (text: string): boolean =>
  /^([•●○◦▪■□◆◇➢►✓]|[-–*+]\s|\(?(\d{1,3}|[a-z]|[ivx]{1,4})[.)]\s|\[\d+\]\s|[（(]?[\d一二三四五六七八九十]{1,3}[、）]|\([一二三四五六七八九十]+\)|第[\d一二三四五六七八九十百零]+[条章节回]\s)/.test(
    text,
  );

/** What stood between two lines before they were wrapped: a space, or nothing. */
export function seam(before: string, after: string): string {
  if (endsUnspaced(before) || startsUnspaced(after)) return "";
  return /[\p{L}\d][-—]$/u.test(before.slice(-3)) ? "" : " ";
}

export const unwrap = (lines: string[]): string =>
  lines.map((line, at) => (at ? seam(lines[at - 1]!, line) + line : line)).join("");
