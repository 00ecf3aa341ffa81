import { caretBetween } from "../structure/superscript.js";
import { endsUnspaced, startsUnspaced } from "../structure/wrap.js";

/** Text on one line with no wide gap in it: a line of a column, or a cell's. `y` is its baseline, and grows downwards. */
export interface Fragment {
  text: string;
  left: number;
  right: number;
  y: number;
  /** How far below `y` the last baseline lies, in a row whose cells wrap. */
  depth?: number;
  size: number;
  font: string;
  /** Its turn in the file, which tends to draw a column, or a cell, to its end before starting the next. */
  order: number;
}

export interface Page {
  number: number;
  fragments: Fragment[];
  /** Text that runs another way than the page's, such as a chart's axis or a stamp: a group for each direction. */
  turned: Fragment[][];
}

/** The fragments that share a baseline, in reading order, and their extent as a whole. */
export interface Line extends Fragment {
  cells: Fragment[];
}

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/g;

export function isRightToLeft(text: string): boolean {
  const count = text.match(RIGHT_TO_LEFT)?.length ?? 0;
  return count > 0 && count >= (text.match(/[a-z]/gi)?.length ?? 0);
}

export const gapBetween = (a: Fragment, b: Fragment): number => Math.max(b.left - a.right, a.left - b.right);

/** From the last baseline of `above` to the first of `below`, in units of the type's size. */
export const distanceDown = (above: Fragment, below: Fragment): number =>
  (below.y - above.y - (above.depth ?? 0)) / below.size;

export const share = <T>(items: T[], test: (item: T, at: number) => boolean): number =>
  items.filter(test).length / (items.length || 1);

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

/** The key under which the most weight lies. */
export function commonest<T, K>(
  items: T[],
  keyOf: (item: T) => K,
  weightOf: (item: T) => number = () => 1,
): K | undefined {
  const weights = new Map<K, number>();
  for (const item of items) weights.set(keyOf(item), (weights.get(keyOf(item)) ?? 0) + weightOf(item));
  return [...weights].sort((a, b) => b[1] - a[1])[0]?.[0];
}

function spaceBetween(a: Fragment, b: Fragment): string {
  const gap = gapBetween(a, b) / Math.max(a.size, b.size);
  // Justified Chinese is spread out, but has no spaces.
  if (endsUnspaced(a.text.trimEnd()) && startsUnspaced(b.text.trimStart())) return gap > 0.45 ? " " : "";
  if (gap > 0.15 || gap < -1 || a.text.endsWith(" ")) return " ";
  return b.size < 0.9 * a.size && a.y - b.y > 0.2 * a.size ? caretBetween(a.text, b.text) : "";
}

/** Joins neighbours, given in reading order. The longest gives its baseline and type. */
export function merge(parts: Fragment[]): Fragment {
  let { left, right, order } = parts[0]!;
  let longest = parts[0]!;
  let text = "";
  parts.forEach((part, at) => {
    text += (at ? spaceBetween(parts[at - 1]!, part) : "") + part.text.trimEnd();
    left = Math.min(left, part.left);
    right = Math.max(right, part.right);
    order = Math.min(order, part.order);
    if (part.text.length > longest.text.length) longest = part;
  });
  return {
    text,
    left,
    right,
    y: longest.y,
    depth: longest.depth,
    size: longest.size,
    font: longest.font,
    order,
  };
}

export function lineOf(cells: Fragment[]): Line {
  return { ...merge(cells), cells };
}

/** Groups fragments into lines, from the top down. */
export function linesOf(fragments: Fragment[]): Line[] {
  const groups: Fragment[][] = [];
  let anchor: Fragment | undefined;
  for (const fragment of fragments.toSorted((a, b) => a.y - b.y)) {
    if (anchor && fragment.y - anchor.y < 0.5 * Math.min(anchor.size, fragment.size) + 0.5)
      groups.at(-1)!.push(fragment);
    else {
      groups.push([fragment]);
      anchor = fragment;
    }
  }
  return groups.map((cells) => {
    cells.sort((a, b) => a.left - b.left);
    return lineOf(
      cells.length > 1 && isRightToLeft(cells.map((cell) => cell.text).join("")) ? cells.reverse() : cells,
    );
  });
}
