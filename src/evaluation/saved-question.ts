import { appendFileSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Trace } from "../traces/trace.js";

/** Appends a trace to a set as a question, labelled with the answer that it got. Returns the file to correct it in. */
export function saveAsTest({ id, question, found, cited }: Trace, set: string): string {
  const path = join(resolve(set), "questions.jsonl");
  const line = { _id: id, text: question, answerable: found, answers: cited.map(({ quote }) => quote) };
  mkdirSync(set, { recursive: true });
  appendFileSync(path, `${JSON.stringify(line)}\n`);
  return path;
}
