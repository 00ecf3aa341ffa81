import { splitSentences } from "../../base/text/sentences.js";
import { isRefusal } from "../question/refusal.js";

/** A sentence of an answer that needs a source. */
export interface Claim {
  start: number;
  end: number;
  /** The numbers that the model cited for it. */
  hints: number[];
}

/** Fenced or inline, closed or still open. */
export const CODE = "```[^]*?(?:```|$)|`[^`\\n]*`";
const NUMBERS = "\\^?(?:(?:passage|source)s? )?\\d{1,3}(?:\\s*[,，、–-]\\s*\\d{1,3})*";
const MARK = `(?:\\((?:passage|source) \\d{1,3}\\)|\\[${NUMBERS}\\](?!\\()|【${NUMBERS}】)`;
const MARKS = new RegExp(
  `${CODE}|(?<lead>(?:according to|as (?:stated|mentioned) in) (?:passage |source )?)?(?<space>[ \\t]*)` +
    `(?<marks>\\(${MARK}(?:[, ]*${MARK})*\\)|${MARK}(?:(?:[, ]*| and )${MARK})*)(?: +(?=[.,;)]))?`,
  "gi",
);
const UNFINISHED_MARK = /\s*\(?[[【][\w^ ,，、–-]{0,16}$/;
const LINE_LEAD = /^\s*(?:>\s*)*(?:[-*+•]\s+|\d{1,3}[.)]\s+|\|\s*)?/;
const TABLE_RULE = /^[\s|:-]*-[\s|:-]*$/;
const COURTESY =
  /^(yes|no|sure|certainly|of course|是的?|不是|好的)[.!。！]?$|^(let me know|i hope|feel free|希望(这|对|以上))/i;

/** Takes the model's citation marks out of its text, and notes where each stood. */
function withoutMarks(written: string) {
  const marks: { at: number; numbers: number[] }[] = [];
  let text = "";
  let read = 0;
  for (const { 0: whole, index, groups } of written.matchAll(MARKS)) {
    if (!groups!.marks) continue;
    text += written.slice(read, index);
    read = index + whole.length;
    const opensLine = /(^|\n)$/.test(text);
    // "According to [2], …" still needs an object.
    if (groups!.lead) text += groups!.lead.replace(/(passage |source )?$/i, "the source");
    else if (opensLine && written[read] === " ") read++;
    marks.push({ at: text.length + Number(opensLine), numbers: groups!.marks.match(/\d+/g)!.map(Number) });
  }
  return { text: text + written.slice(read), marks };
}

/** An answer without the model's marks, and its claims. Until it is `final`, its last sentence is not one yet. */
export function claimsIn(written: string, final: boolean): { text: string; claims: Claim[] } {
  const { text, marks } = withoutMarks(final ? written : written.replace(UNFINISHED_MARK, ""));
  const claims: Claim[] = [];
  const lines = text.split("\n");
  let lineStart = 0;
  let inCode = false;
  for (const [i, line] of lines.entries()) {
    const isFence = /^\s*(```|~~~|\$\$\s*$)/.test(line);
    if (isFence) inCode = !inCode;
    const isRow = line.trimStart().startsWith("|");
    const isHeading =
      (/^\s*(#{1,6} |\*\*[^*.。\d]+\*\*\s*$(?!\s))/.test(line) && lines.length > 1) ||
      (isRow && (TABLE_RULE.test(lines[i + 1] ?? "") || (!final && i >= lines.length - 2)));
    const lead = LINE_LEAD.exec(line)![0].length;
    let start = lineStart + lead;
    const body = line.slice(lead);
    for (const piece of inCode || isFence || isHeading ? [] : isRow ? [body] : splitSentences(body)) {
      const sentence = piece.replace(/[\s|]+$/, "");
      const end = start + piece.length;
      const isWhole = final || text.slice(end).trim() !== "";
      const isAside = /[:：?？]\**$/.test(sentence) || (COURTESY.test(sentence) && sentence !== text.trim());
      if (isWhole && /[\p{L}\d]/u.test(sentence) && !isAside && !isRefusal(sentence)) {
        const from = start === lineStart + lead ? lineStart : start;
        const hints = marks.filter(({ at }) => at > from && at <= end).flatMap(({ numbers }) => numbers);
        claims.push({ start, end: start + sentence.length, hints });
      }
      start = end;
    }
    lineStart += line.length + 1;
  }
  return { text: text.trimEnd(), claims };
}
