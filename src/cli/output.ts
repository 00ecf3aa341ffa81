import { styleText } from "node:util";
import { oneLine } from "../base/text/sentences.js";

/** Documents and models must not steer the terminal, so their control characters are shown instead of sent. */
export const inert = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, "\ufffd");

/** Colours text where standard output is a terminal that wants colour. */
export const styled = (style: Parameters<typeof styleText>[0], text: string): string =>
  process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, inert(text)) : inert(text);

/** Prints a line whose outside text has been through `inert` or `styled`. */
export const print = (line = ""): void => void process.stdout.write(`${line}\n`);

export const warn = (message: string): void => void process.stderr.write(`${inert(message)}\n`);

/** Replaces the last line of a terminal's standard error. A long one is cut off, since a wrapped one could not be erased. */
export function showStatus(line: string): void {
  if (process.stderr.isTTY)
    process.stderr.write(`\r\x1b[K${line && `\x1b[?7l${oneLine(inert(line))}\x1b[?7h`}`);
}

export const count = (amount: number, thing: string): string =>
  `${amount.toLocaleString("en")} ${thing}${amount === 1 ? "" : "s"}`;

export function printSuggestion({ suggestedEmbedder }: { suggestedEmbedder: string | null }): void {
  if (!suggestedEmbedder) return;
  print("Much of this library is not in English. To find it by meaning too, and across languages, run:");
  print(`  lectern config embedder ${suggestedEmbedder} && lectern sync`);
}
