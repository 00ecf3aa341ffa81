import { styleText } from "node:util";

/** Documents and models must not steer the terminal, so their control characters are shown instead of sent. */
export const inert = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, "\ufffd");

/** Colours text where standard output is a terminal that wants colour. */
export const styled = (style: Parameters<typeof styleText>[0], text: string): string =>
  process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, inert(text)) : inert(text);

/** Prints a line whose outside text has been through `inert` or `styled`. */
export const print = (line = ""): void => void process.stdout.write(`${line}\n`);

export const warn = (message: string): void => void process.stderr.write(`${inert(message)}\n`);

export const count = (amount: number, thing: string): string =>
  `${amount.toLocaleString("en")} ${thing}${amount === 1 ? "" : "s"}`;

export function printSuggestion({ suggestedEmbedder }: { suggestedEmbedder: string | null }): void {
  if (!suggestedEmbedder) return;
  print("Much of this library is not in English. To find it by meaning too, and across languages, run:");
  print(`  lectern config embedder ${suggestedEmbedder} && lectern sync`);
}
