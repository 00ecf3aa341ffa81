import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gunzipSync } from "node:zlib";

export interface DataSet {
  /** A folder of documents. */
  docs: string;
  queries: string[];
}

const MOST_QUERIES = 200;

/** The rows of `name`, or of `name.gz`. None if neither exists. */
export function rowsOf<Row>(folder: string, name: string): Row[] {
  const path = [name, `${name}.gz`].map((file) => join(folder, file)).find((path) => existsSync(path));
  if (!path) return [];
  const bytes = path.endsWith(".gz") ? gunzipSync(readFileSync(path)) : readFileSync(path);
  const lines = bytes
    .toString()
    .split("\n")
    .filter((line) => line.trim());
  return lines.map((line) => JSON.parse(line) as Row);
}

/** Takes a set in BEIR's layout, one with `docs/` and `questions.jsonl`, or any folder of documents. */
export function layOut(folder: string, work: string): DataSet {
  if (!existsSync(folder)) throw new Error(`The data set ${folder} does not exist.`);
  const all = ["queries.jsonl", "questions.jsonl"].flatMap((name) => rowsOf<{ text: string }>(folder, name));
  const queries = all
    .filter((_, i) => i % Math.ceil(all.length / MOST_QUERIES) === 0)
    .map(({ text }) => text);
  const corpus = rowsOf<{ title?: string; text: string }>(folder, "corpus.jsonl");
  if (!corpus.length)
    return { docs: resolve(folder, existsSync(join(folder, "docs")) ? "docs" : "."), queries };
  const docs = join(work, "docs");
  mkdirSync(docs);
  corpus.forEach(({ title = "", text }, i) => writeFileSync(join(docs, `${i}.txt`), `${title}\n\n${text}`));
  return { docs, queries };
}
