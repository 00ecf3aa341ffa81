import i18next, { t } from "i18next";
import type { Source } from "../app/state.js";

/** Making one costs many times more than using it. */
const formats = new Map<string, Intl.NumberFormat>();

function formatted(value: number, options?: Intl.NumberFormatOptions): string {
  const key = JSON.stringify([i18next.language, options]);
  if (!formats.has(key)) formats.set(key, new Intl.NumberFormat(i18next.language, options));
  return formats.get(key)!.format(value);
}

export const count = (value: number): string => formatted(value);

const inUnit = (value: number, unit: string, digits = 0) =>
  formatted(value, { style: "unit", unit, maximumFractionDigits: digits });

export function bytes(size: number): string {
  if (size >= 1e9) return inUnit(size / 1e9, "gigabyte", 1);
  return size >= 1e6
    ? inUnit(size / 1e6, "megabyte", size < 1e7 ? 1 : 0)
    : inUnit(Math.ceil(size / 1e3), "kilobyte");
}

// The first format loads the system's data on languages, which is better done before the page is busy.
setTimeout(() => bytes(0));

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 90_000) return `${(ms / 1000).toFixed(ms < 10_000 ? 1 : 0)} s`;
  return ms < 5_400_000 ? inUnit(ms / 60_000, "minute") : inUnit(ms / 3_600_000, "hour", 1);
}

/** Those of the parts that there are, on one line. */
export const dotted = (...parts: (string | false | 0 | null | undefined)[]): string =>
  parts.filter(Boolean).join(" · ");

/** Such as "p. 4", "Budget, rows 2–9", or the nearest heading. */
export function placeOf({ page, slide, sheet, rows, headings }: Omit<Source, "path">): string {
  const parts = [
    page && t("place.page", { page }),
    slide && t("place.slide", { slide }),
    sheet,
    rows && t("place.rows", { from: rows[0], to: rows[1] }),
  ];
  return parts.filter(Boolean).join(", ") || (headings?.at(-1) ?? "");
}
