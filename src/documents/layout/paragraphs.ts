import { columnsOf, endsSentence, startsItem, startsUnspaced } from "../structure/wrap.js";
import { isRightToLeft, type Line, median } from "./fragment.js";

/** These are in units of the type's size. */
const MAX_LEADING = 3;
const MIN_WRAPPED_WIDTH = 10;
const INDENT = 0.7;

const MIN_CUT_COLUMNS = 50;

/** Whether `next` plainly carries on a sentence. */
export const runsOn = (text: string, next: string): boolean =>
  /^\p{Ll}/u.test(next) && !endsSentence(text) && !startsItem(next);

const isSameSize = (a: Line, b: Line, tolerance = 0.12): boolean =>
  Math.abs(a.size - b.size) <= tolerance * a.size;

/** Chinese has no small letters to tell by, but a long line that stops without a full stop was wrapped. */
const isCutShort = ({ text }: Line, next: Line): boolean =>
  columnsOf(text) > MIN_CUT_COLUMNS &&
  /\p{sc=Han}/u.test(text.slice(-8)) &&
  !endsSentence(text) &&
  !startsItem(next.text);

/** Whether the first word of `next` had no room left on `line`, to judge by the lines around. */
function isFull(line: Line, next: Line, around: Line[]): boolean {
  const room = isRightToLeft(line.text)
    ? line.left - Math.min(...around.map((other) => other.left))
    : Math.max(...around.map((other) => other.right)) - line.right;
  const letters = startsUnspaced(next.text) ? 1 : next.text.search(/\s|$/);
  const word = ((next.right - next.left) * letters) / next.text.length;
  return room < word + 2.5 * line.size && line.right - line.left > MIN_WRAPPED_WIDTH * line.size;
}

function continues(lines: Line[], at: number, bodySize: number): boolean {
  const [line, next] = [lines[at - 1]!, lines[at]!];
  const distance = next.y - line.y;
  if (
    !isSameSize(line, next, isCutShort(line, next) ? 0.35 : undefined) ||
    distance > MAX_LEADING * line.size ||
    next.left > line.right ||
    next.right < line.left
  )
    return false;

  const around = lines.slice(Math.max(0, at - 5), at + 5);
  const distances = around.flatMap((other, index) =>
    index && isSameSize(other, line) ? other.y - around[index - 1]!.y : [],
  );
  const leading = Math.max(
    line.size,
    Math.min(median(distances), ...distances.filter((one) => one > line.size)),
  );
  if (line.font !== next.font && line.right - line.left < (next.right - next.left) / 2) return false;
  if (runsOn(line.text, next.text) || (isCutShort(line, next) && isFull(line, next, around)))
    return distance < leading * 1.7;
  if (distance > leading * 1.3) return false;
  if (startsItem(next.text) && (endsSentence(line.text) || !/^[\d(]/.test(next.text))) return false;
  const isIndented = next.left - line.left > INDENT * line.size && !isRightToLeft(next.text);
  if (isIndented && endsSentence(line.text) && !startsItem(line.text)) return false;
  // A title is broken wherever it looks best.
  if (line.size > bodySize * 1.25 && line.font === next.font && distance < 1.5 * line.size) return true;
  // Lines that are all short look full beside each other.
  return isFull(line, next, around) && !(line.font !== next.font && columnsOf(line.text) < 40);
}

/** Groups lines of running text into paragraphs. */
export function paragraphsOf(lines: Line[], bodySize: number): Line[][] {
  const paragraphs: Line[][] = [];
  lines.forEach((line, at) => {
    if (at && continues(lines, at, bodySize)) paragraphs.at(-1)!.push(line);
    else paragraphs.push([line]);
  });
  return paragraphs;
}
