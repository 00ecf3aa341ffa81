import type { GridRow } from "./sheet-tables.js";

/** A date is text, as 2027-01-31. An empty cell is null. */
export type Value = string | number | boolean | null;

const NO_VALUE = /^([-–—/]+|n\/?a|null|nan|none|#[A-Z/0]+[!?]?|无)$/i;
const CURRENCY = /(?:US|HK|NT)?\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|RMB|HKD|CAD|AUD|INR|[美欧歐港日]?元/u;
const DECORATION = new RegExp(`${CURRENCY.source}|[\\s'’]`, "gu");
/** As powers of ten. */
const SUFFIXES: Record<string, number> = { "%": -2, 万: 4, 萬: 4, 亿: 8, 億: 8 };
const POINT = /^(\d{1,3}(,\d{2,3})*,\d{3}|\d*)(\.\d+)?(e[-+]?\d+)?$/i;
const COMMA = /^(\d{1,3}(\.\d{3})+|\d+)(,\d+)?$/;
/** A postcode or an account number, which a number would change. */
const CODE = /^(0\d+|\d{16,})$/;

/** "($1,200.50)" is -1200.5, "1.5万" is 15000, and "16%" is 0.16 as in a workbook. */
function numberOf(cell: string, style: RegExp): number | undefined {
  const bare = cell.normalize("NFKC").replace(DECORATION, "");
  const [, before, digits, suffix, after] =
    /^(?:([-−(])|\+)?(.+?)([%万萬亿億])?(?:(-)|\))?$/.exec(bare) ?? [];
  if (!digits || !style.test(digits)) return undefined;
  const plain = style === COMMA ? digits.replaceAll(".", "").replace(",", ".") : digits.replaceAll(",", "");
  const value = Number(`${before || after ? "-" : ""}${plain}${suffix ? `e${SUFFIXES[suffix]}` : ""}`);
  return Number.isFinite(value) ? value : undefined;
}

/** "1.200" beside "800" is a thousand and more: whatever kept its last zero would have written "800.000". */
const groupsByPoints = (texts: string[]) =>
  texts.some((text) => /[1-9]\d*\.\d\d0(?!\d)/.test(text)) &&
  texts.some((text) => /^[^.]*[1-9][^.]*$/.test(text)) &&
  !texts.some((text) => /(?<!\d)0\./.test(text));

/** One column's values. The whole column decides whether its text is numbers, and what "1,200" means. */
export function typedColumn(rows: GridRow[], column: number): Value[] {
  const values = rows.map(({ cells, exact }): Value => {
    const value = exact?.[column];
    return value === undefined ? cells[column]?.trim() || null : value;
  });
  const texts = values.filter((value): value is string => typeof value === "string" && !NO_VALUE.test(value));
  const readable = (style: RegExp) => texts.filter((text) => numberOf(text, style) !== undefined).length;
  const [byPoint, byComma] = [readable(POINT), readable(COMMA)];
  const stored = values.filter((value) => typeof value === "number").length;
  const isNumeric = (stored + Math.max(byPoint, byComma)) * 2 > stored + texts.length;
  if (!isNumeric || (!stored && texts.some((text) => CODE.test(text)))) return values;
  const style =
    byComma > byPoint || (byComma === byPoint && !stored && groupsByPoints(texts)) ? COMMA : POINT;
  return values.map((value) =>
    typeof value !== "string" ? value : NO_VALUE.test(value) ? null : (numberOf(value, style) ?? value),
  );
}

const YUAN = /^(元|[¥￥]|CNY|RMB)$/;

/** What would make a wrong sum of a column of amounts: cells whose worth is not known, and more currencies than one. */
export function faultsIn(rows: GridRow[], column: number, values: Value[]) {
  const texts = rows.map(({ cells }) => cells[column]?.trim() ?? "");
  const hasNumbers = values.some((value) => typeof value === "number");
  const isUnknown = (value: Value, text: string) =>
    value === null ? /^(=|#[A-Z])/.test(text) : hasNumbers && typeof value === "string";
  const currencies = texts
    .flatMap((text, at) => (typeof values[at] === "number" && CURRENCY.exec(text)?.[0]) || [])
    .map((sign) => sign.replace(YUAN, "¥"));
  return {
    unknown: rows.filter((_, at) => isUnknown(values[at]!, texts[at]!)),
    mixesCurrencies: new Set(currencies).size > 1,
  };
}
