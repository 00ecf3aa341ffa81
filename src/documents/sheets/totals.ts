import type { GridRow } from "./sheet-tables.js";
import type { Value } from "./typed-column.js";

/** A label that is nothing else's name. "Total" by itself may be a company's. */
const SURE = /^((grand |sub-? ?)totals?|(本[页頁月年])?[合总總小]\s*[计計])\s*[:：]?$/i;
const BARE = /^totals?\s*[:：]?$/i;
/** As in "North Total", "Total cost" and "华南 汇总". */
const WITHIN = /\b(sub-?)?totals?\b|^sum\b|[合总總小共累]\s*[计計]|[汇彙匯][总總]|[总總][额額和数數]/i;
/** Amounts are often rounded one by one. */
const TOLERANCE = 0.001;

/** Which rows sum up others, and which only look as if they might. `values` has each row's typed cells. */
export function totalsIn(rows: GridRow[], values: Value[][]): { totals: Set<GridRow>; suspects: GridRow[] } {
  const wordsOf = (row: Value[]) => row.filter((value) => typeof value === "string");
  const last = values.findLastIndex((row) => row.some((value) => typeof value === "number"));
  const unlabelled = values.filter((row) => !wordsOf(row).length);
  const totals = new Set<GridRow>();
  const suspects: GridRow[] = [];
  // The columns' sums so far, and as they stood wherever a group of rows began.
  let now = { count: 0, sums: [] as number[] };
  const starts = [now];

  const addsUp = (row: Value[]) =>
    starts.some(({ count, sums }) => {
      const equal = row.flatMap((value, column) => {
        if (typeof value !== "number" || !value) return [];
        const sum = (now.sums[column] ?? 0) - (sums[column] ?? 0);
        return Math.abs(sum - value) <= TOLERANCE * Math.abs(value);
      });
      // One row's figure is easily another's by chance.
      return equal.includes(true) && (now.count - count > 1 || !equal.includes(false));
    });

  rows.forEach((row, at) => {
    const own = values[at]!;
    const words = wordsOf(own);
    const isLabelled = words.some((text) => WITHIN.test(text));
    // A row that is filled in like the one before it is an entry, whatever its words: "Colgate Total".
    const isSparse =
      words.length === 1 ||
      words.length < wordsOf(values[at - 1] ?? []).length ||
      words.some((text) => BARE.test(text));
    const isBareFoot = at === last && at > 1 && unlabelled.length === 1 && unlabelled[0] === own;
    if (
      row.sumsColumn ||
      words.some((text) => SURE.test(text)) ||
      (words.length === 1 && BARE.test(words[0]!)) ||
      (((isLabelled && isSparse) || isBareFoot) && addsUp(own))
    ) {
      totals.add(row);
      starts.push(now);
      return;
    }
    if (isLabelled && (isSparse || at === last || addsUp(own))) suspects.push(row);
    const sums = own.map(
      (value, column) => (now.sums[column] ?? 0) + (typeof value === "number" ? value : 0),
    );
    now = { count: now.count + 1, sums };
  });
  return { totals, suspects };
}
