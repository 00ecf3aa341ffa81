export const figure = (value: number | undefined): string =>
  value === undefined ? "" : value.toLocaleString("en", { maximumSignificantDigits: 3 });

export const percentile = (values: number[], share: number): number | undefined =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

/** As Markdown, for the docs. */
export function printTable(head: string[], rows: string[][]): void {
  for (const cells of [head, head.map(() => "-"), ...rows]) console.log(`| ${cells.join(" | ")} |`);
}
