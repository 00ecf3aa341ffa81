import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { claimsIn } from "../agent/citations/claims.js";
import type { Trace } from "../traces/trace.js";

/**
 * Appends a trace to a set, a folder or a `.jsonl` file, as a question that is labelled with the answer and the sources
 * that it got. Returns the file, in which a wrong label can be corrected.
 */
export function saveAsTest({ id, question, answer, found, cited }: Trace, set: string): string {
  const path = resolve(set.endsWith(".jsonl") ? set : join(set, "questions.jsonl"));
  const evidence = found ? cited.map(({ path, quote }) => ({ doc: basename(path), text: quote })) : [];
  const answers = found ? [claimsIn(answer, true).text, ...evidence.map(({ text }) => text)] : [];
  mkdirSync(dirname(path), { recursive: true });
  const line = { _id: id, text: question, answerable: found, answers: [...new Set(answers)], evidence };
  // An editor may have left the last line without its end.
  const isOpen = existsSync(path) && /[^\n]$/.test(readFileSync(path, "utf8"));
  appendFileSync(path, `${isOpen ? "\n" : ""}${JSON.stringify(line)}\n`);
  return path;
}
