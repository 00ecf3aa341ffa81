import type { GridRow } from "./sheet-tables.js";

/** A date is text, as 2027-01-31. An empty cell is null. */
export type Value = string | number | boolean | null;

const NO_VALUE = /^([-–—/]+|n\/?a|null|nan|none|#[A-Z/0]+[!?]?|无)$/i;
const DECORATION = /[\p{Sc}\s'’元]/gu;
const POINT = /^(\d{1,3}(,\d{2,3})*,\d{3}|\d*)(\.\d+)?(e[-+]?\d+)?$/i;
const COMMA = /^(\d{1,3}(\.\d{3})+|\d+)(,\d+)?$/;
/** A postcode or an account number, which a number would change. */
const CODE = /^(0\d+|\d{16,})$/;

/** "($1,200.50)" is -1200.5, and "16%" is 0.16 as in a workbook. */
function numberOf(cell: string, style: RegExp): number | undefined {
  const [, sign, digits, percent] = /^(?:([-−(])|\+)?(.+?)(%?)\)?$/.exec(cell.replace(DECORATION, "")) ?? [];
  if (!digits || !style.test(digits)) return undefined;
  const plain = style === COMMA ? digits.replaceAll(".", "").replace(",", ".") : digits.replaceAll(",", "");
  const value = Number(`${sign ? "-" : ""}${plain}${percent ? "e-2" : ""}`);
  return Number.isFinite(value) ? value : undefined;
}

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
  const style = byComma > byPoint ? COMMA : POINT;
  return values.map((value) =>
    typeof value !== "string" ? value : NO_VALUE.test(value) ? null : (numberOf(value, style) ?? value),
  );
}
