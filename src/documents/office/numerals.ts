const ROMAN = Object.entries({
  M: 1000,
  CM: 900,
  D: 500,
  CD: 400,
  C: 100,
  XC: 90,
  L: 50,
  XL: 40,
  X: 10,
  IX: 9,
  V: 5,
  IV: 4,
  I: 1,
});

function roman(number: number): string {
  const [letters, value] = ROMAN.find(([, value]) => value <= number) ?? [];
  return value ? letters + roman(number - value) : "";
}

/** After "z" come "aa" and "bb". */
const letter = (number: number): string =>
  String.fromCharCode(97 + ((number - 1) % 26)).repeat(Math.ceil(number / 26));

function chinese(number: number, digits = "零一二三四五六七八九", units = "十百千"): string {
  return [...String(number)]
    .map(
      (digit, at, all) => digits[Number(digit)]! + (digit === "0" ? "" : (units[all.length - at - 2] ?? "")),
    )
    .join("")
    .replace(/零+/g, "零")
    .replace(/零$/, "")
    .replace(/^一十/, "十");
}

const legal = (number: number): string => chinese(number, "零壹贰叁肆伍陆柒捌玖", "拾佰仟");

/** By Word's name for each format, and then OpenDocument's. */
const FORMATS: [RegExp, (number: number) => string | undefined][] = [
  [/^none$|^$/, () => ""],
  [/^upperRoman$|^I$/, roman],
  [/^lowerRoman$|^i$/, (number) => roman(number).toLowerCase()],
  [/^upperLetter$|^A$/, (number) => letter(number).toUpperCase()],
  [/^lowerLetter$|^a$/, letter],
  [/^decimalZero$/, (number) => String(number).padStart(2, "0")],
  [/^(chinese|japanese|taiwanese)Counting|^ideographDigital$|^一/, chinese],
  [/^chineseLegal|^ideographLegal|^壹/, legal],
  [/^ideographTraditional$|^甲/, (number) => "甲乙丙丁戊己庚辛壬癸"[number - 1]],
  [
    /^decimalEnclosedCircle|^①/,
    (number) => (number <= 20 ? String.fromCharCode(0x245f + number) : undefined),
  ],
];

/** A list item's number as it is shown. Unknown formats give digits. */
export function numeral(number: number, format: string): string {
  const write = number >= 1 && number < 10_000 ? FORMATS.find(([name]) => name.test(format))?.[1] : undefined;
  return write?.(number) ?? String(number);
}
