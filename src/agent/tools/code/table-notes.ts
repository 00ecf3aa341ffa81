import type { Loaded } from "./sandbox.js";

/** A table that code has read, with its number as evidence and its file's name. */
export type ReadTable = Loaded & { n: number; file: string };

const LISTED_ROWS = 5;

const labelOf = ({ file, sheet }: ReadTable) => [file, sheet].filter(Boolean).join(" ");

function rows(numbers: number[]): string {
  const rest = numbers.length - LISTED_ROWS;
  return `row${numbers.length > 1 ? "s" : ""} ${numbers.slice(0, LISTED_ROWS).join(", ")}${rest > 0 ? ` and ${rest} more` : ""}`;
}

/** For the model. */
export function describe(table: ReadTable): string {
  const { count, units, others } = table;
  const about = [
    `${count} rows`,
    units,
    others.length > 0 && `not its other tables ${JSON.stringify(others)}`,
  ];
  return `${labelOf(table)}: ${about.filter(Boolean).join(", ")}`;
}

/**
 * What a figure from these tables leaves out or may have wrong, for the model and the user. A notice outlives the
 * clearing of quotations, so these give rows by number and hold no cell's words.
 */
export function cautionsAbout(tables: ReadTable[], code: string): string[] {
  const loose = (text: string) => text.toLowerCase().replace(/[\s_-]/g, "");
  const cautions = tables.flatMap((table) => {
    const { file, totals, suspects, alike } = table;
    const faults = table.faults.filter(({ column }) => loose(code).includes(loose(column)));
    const unknown = [...new Set(faults.flatMap(({ unknown }) => unknown))].sort((a, b) => a - b);
    const unread = alike.filter(
      (name) => !tables.some((other) => other.file === file && other.name === name),
    );
    return [
      totals.length > 0 && `Left out as totals: ${rows(totals)}.`,
      suspects.length > 0 && `Counted, though labelled as totals: ${rows(suspects)}.`,
      unknown.length > 0 &&
        `Text, an error or an uncalculated formula stands for an amount in ${rows(unknown)}.`,
      faults.some(({ mixesCurrencies }) => mixesCurrencies) &&
        "Its amounts are in more than one currency, and were not converted.",
      unread.length > 0 && `Other tables with the same columns, which were not counted: ${unread.length}.`,
    ].flatMap((caution) => (caution ? `${labelOf(table)}: ${caution}` : []));
  });
  return [...new Set(cautions)];
}
