// Where the figures that go into the model's code, and those that come out of it, are from.
import { type Figure, figuresIn, withoutFigures } from "../../citations/figures.js";
import type { Evidence } from "../../evidence.js";

/** Both as code reads `[100,200]` and as prose reads "100,200". */
const literalsIn = (code: string) =>
  new Set([
    ...(code.match(/(?<![\w.])\d+(\.\d+)?/g) ?? []).map(Number),
    ...figuresIn(code).flatMap(({ value, spelt }) => (spelt ? [] : value)),
  ]);

/** How code may write a figure: "1.5 million" as 1500000 or 1.5, and "5%" as 5 or 0.05. */
const formsOf = ({ value, kind, text }: Figure) => [
  value,
  parseFloat(text.replaceAll(",", "")),
  ...(kind === "percent" ? [value / 100] : []),
];

/** Any code has small whole numbers, so one of them could be anything. */
const isCommon = ({ value, kind, spelt }: Figure) =>
  spelt || (kind === "amount" && Number.isInteger(value) && (value <= 12 || value === 100));

const STRING_OR_COMMENT = /\/\/.*|\/\*[^]*?\*\/|(["'`])(?:\\.|(?!\1)[^\\])*\1/g;
/** All that is assigned, returned or printed, and no operand. */
const BARE_VALUE = /(?<=(?:^|[:;]|[^=!<>+*/-]=|return|(?:print|log)\((?:[^()]*,)?) *)\d+(?= *(?:[,;)}]|$))/gm;

/** The numbers that code writes out as they are, and not in a string that it only looks for. Any count starts from 0 or 1. */
function statedIn(code: string): Set<number> {
  const written = [...code.matchAll(STRING_OR_COMMENT)]
    .filter(
      ({ 1: quote, index }) => quote && !/(?:[=!]=|\[|(?:includes|With)\() *$/.test(code.slice(0, index)),
    )
    .map(([text]) => text.replace(/\$\{[^}]*\}/g, " "))
    .join(" ");
  const bare = (code.replace(STRING_OR_COMMENT, " ").match(BARE_VALUE) ?? [])
    .map(Number)
    .filter((value) => value > 1);
  return new Set([...literalsIn(written), ...bare]);
}

/** The numbers of the passages whose figures were copied into the code. */
export function passagesCopiedInto(code: string, { pieces }: Evidence): number[] {
  const literals = literalsIn(code);
  // One that is found is struck off, so that only the best passage that has it is cited.
  const isCopied = (figure: Figure) =>
    !isCommon(figure) && figure.kind !== "year" && formsOf(figure).some((form) => literals.delete(form));
  return pieces
    .filter(({ inputs, text }) => !inputs && figuresIn(text).filter(isCopied).length > 0)
    .flatMap(({ sources }) => sources.map(({ n }) => n));
}

export function takesFigureFrom(code: string, text: string): boolean {
  const literals = literalsIn(code);
  return figuresIn(text).some((figure) => formsOf(figure).some((form) => literals.has(form)));
}

/** A result without the figures that the code only prints. A year before another figure is a label, and stays. */
export function computedPart(result: string, code: string): string {
  const [literals, stated] = [literalsIn(code), statedIn(code)];
  const isTyped = (figure: Figure, at: number, all: Figure[]) =>
    (isCommon(figure) ? stated : literals).has(figure.value) &&
    !(figure.kind === "year" && at < all.length - 1);
  return result.replace(/.+/g, (line) => withoutFigures(line, figuresIn(line).filter(isTyped)));
}
