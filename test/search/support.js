import { basename } from "node:path";
import { libraryOf } from "../support/library.js";

/** A keyword-only library, with `search` and `best`, which gives the names of the files that were found. */
export async function searchable(files) {
  const library = await libraryOf(files);
  const search = (query, options) => library.lectern.call("search", { query, ...options });
  const best = async (query, options) =>
    (await search(query, { topK: 10, ...options })).passages.map(({ path }) => basename(path));
  return { ...library, search, best };
}

const SUBJECTS = [
  "staffing",
  "logistics",
  "weather",
  "training",
  "packaging",
  "safety",
  "recycling",
  "suppliers",
];

/** Paragraphs that answer nothing, a passage each. */
export const filler = (count) =>
  Array.from({ length: count }, (_, i) =>
    `Note ${i} on ${SUBJECTS[i % SUBJECTS.length]}: we kept to plan, and expect little change. `.repeat(7),
  ).join("\n\n");
