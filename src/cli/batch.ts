import { createInterface } from "node:readline";
import { type Failure, LecternError, toFailure } from "../base/errors.js";
import { print, warn } from "./output.js";
import type { Session } from "./session.js";

/**
 * Handles each line of JSON on standard input, in order. A line that fails gets `{error}` as its result,
 * so that results stay level with their lines; the rest go on, and the exit status is 1.
 */
export async function forEachLine(
  { lectern, json, isEnding }: Session,
  handle: (line: object) => Promise<void>,
): Promise<void> {
  await lectern.call("prepareSearch", {});
  let number = 0;
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    if (isEnding()) return;
    number++;
    try {
      if (line.trim()) await handle(parse(line.trim()));
    } catch (thrown) {
      if (isEnding()) return;
      const error: Failure = toFailure(thrown);
      warn(`lectern: line ${number}: ${error.message}`);
      if (json) print(JSON.stringify({ error }));
      process.exitCode = 1;
    }
  }
}

function parse(line: string): object {
  try {
    return JSON.parse(line) as object;
  } catch {
    throw new LecternError("invalid", 'It is not JSON. Each line should look like {"query": "…"}.');
  }
}
