import { percentile } from "../src/evaluation/metrics.js";

export type Figures = Record<string, number | undefined>;

export const figure = (value: number | undefined): string =>
  value === undefined ? "" : value.toLocaleString("en", { maximumSignificantDigits: 3 });

/** As Markdown, for the docs. */
export function printTable(head: string[], rows: string[][]): void {
  for (const cells of [head, head.map(() => "-"), ...rows]) console.log(`| ${cells.join(" | ")} |`);
}

export const median = (values: number[]): number | undefined => percentile(values, 0.5);

/** A column for each key, and a row for each figure that any column has. */
export function printColumns(columns: Record<string, Figures>): void {
  const all = Object.values(columns);
  printTable(
    ["", ...Object.keys(columns)],
    [...new Set(all.flatMap(Object.keys))].map((name) => [
      name,
      ...all.map((column) => figure(column[name])),
    ]),
  );
}

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
