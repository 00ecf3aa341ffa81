import type { PDFPageProxy } from "pdfjs-dist";
import type { TextItem } from "pdfjs-dist/types/src/display/api.js";
import { type Fragment, gapBetween, isRightToLeft, merge, type Page } from "../layout/fragment.js";
import { repairLigatures } from "./arabic.js";
import { formValues } from "./forms.js";

/** In units of the type's size. A wider gap may divide columns or cells. */
const MAX_WORD_GAP = 0.7;
const DOT_LEADER = /(?: ?[.·…_]){5,} ?/g;

type Matrix = [number, number, number, number, number, number];

/** The direction in which an item runs, in degrees. A slight skew, as in a scan's text layer, counts as none. */
function directionOf({ transform, dir }: TextItem): number {
  const [a, b] = transform as Matrix;
  const degrees = (Math.atan2(b, a) * 180) / Math.PI - (dir === "ttb" ? 90 : 0);
  return (Math.round(degrees / 15) * 15 + 360) % 360;
}

/** An item as it lies once the page is turned so that it runs from left to right. */
function upright(item: TextItem, direction: number, order: number): Fragment {
  const [, , c, d, x, y] = item.transform as Matrix;
  const [cos, sin] = [Math.cos((direction * Math.PI) / 180), Math.sin((direction * Math.PI) / 180)];
  const left = x * cos + y * sin;
  const [length, height] = item.dir === "ttb" ? [item.height, item.width] : [item.width, item.height];
  const size = height || Math.hypot(c, d) || 1;
  return {
    text: item.str,
    left,
    right: left + Math.abs(length),
    y: x * sin - y * cos,
    size,
    font: item.fontName,
    order,
  };
}

function follows(last: Fragment, run: Fragment): boolean {
  const size = Math.max(last.size, run.size);
  if (Math.abs(run.y - last.y) > 0.55 * size || gapBetween(last, run) > MAX_WORD_GAP * size) return false;
  return run.left > last.left - size || isRightToLeft(run.text) || isRightToLeft(last.text);
}

/** Files draw a right-to-left line from either end. Latin words and numbers in it keep their own order. */
function inReadingOrder(runs: Fragment[]): Fragment[] {
  if (runs.length === 1 || !isRightToLeft(runs.map((run) => run.text).join(""))) return runs;
  const groups: Fragment[][] = [];
  const isLatin = (run: Fragment | undefined) => run && /[a-z\d]/i.test(run.text) && !isRightToLeft(run.text);
  for (const run of runs.toSorted((a, b) => a.left - b.left)) {
    const text = run.text.trimEnd();
    if (isLatin(run) && isLatin(groups[0]?.at(-1))) groups[0]!.push({ ...run, text });
    else groups.unshift([{ ...run, text }]);
  }
  // The space between a Latin word and the next is drawn on the wrong side of it.
  return groups.flatMap((group, at) =>
    isLatin(group[0]) && /^\p{L}/u.test(groups[at + 1]?.[0]?.text ?? "")
      ? group.with(-1, { ...group.at(-1)!, text: `${group.at(-1)!.text} ` })
      : group,
  );
}

/** Bold type is sometimes faked by printing the same text again, slightly moved. */
const reprints = (a: Fragment, b: Fragment): boolean =>
  Math.abs(a.left - b.left) < Math.min(0.2 * a.size, (a.right - a.left) / 4) &&
  Math.abs(a.y - b.y) < 0.2 * a.size &&
  a.text.trim() === b.text.trim();

function fragmentsOf(runs: Fragment[]): Fragment[] {
  const groups: Fragment[][] = [];
  let last: Fragment | undefined;
  for (const run of runs) {
    if (last && reprints(last, run)) continue;
    if (last && follows(last, run)) groups.at(-1)!.push(run);
    else groups.push([run]);
    last = run;
  }
  return groups
    .map((group) => merge(inReadingOrder(group)))
    .map((fragment) => ({
      ...fragment,
      text: fragment.text
        .replace(DOT_LEADER, " ")
        .replace(/^[\ue000-\uf8ff](?= |$)/, "•")
        .trim(),
    }))
    .filter((fragment) => fragment.text);
}

/** A page's text layer. The direction that holds the most text is taken as upright, however the page is turned. */
export async function readPageText(page: PDFPageProxy, hasForm: boolean): Promise<Page> {
  const items = (await page.getTextContent()).items.filter((item) => "str" in item);
  await repairLigatures(page, items);
  if (hasForm) items.push(...(await formValues(page)));
  const directions = new Map<number, Fragment[]>();
  let last: Fragment | undefined;
  items.forEach((item, order) => {
    if (item.str.trim()) {
      const direction = directionOf(item);
      if (!directions.has(direction)) directions.set(direction, []);
      directions.get(direction)!.push((last = upright(item, direction, order)));
    } else if (last && item.str) last.text += " ";
  });
  const lengthOf = (group: Fragment[]) => group.reduce((sum, { text }) => sum + text.length, 0);
  const [fragments = [], ...turned] = [...directions.values()]
    .map(fragmentsOf)
    .sort((a, b) => lengthOf(b) - lengthOf(a));
  return { number: page.pageNumber, fragments, turned };
}
