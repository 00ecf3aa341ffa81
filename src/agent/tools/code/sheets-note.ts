import { parse } from "node:path";
import type { Passage } from "../../../search/result.js";
import type { Store } from "../../../store/store.js";
import { type Numbered, plain } from "../../evidence.js";
import { clipped } from "../../loop/budget.js";
import type { NamedFile, Reading } from "../../reading.js";
import { sharedWith } from "../cues.js";
import { isSpreadsheet } from "./run-code.js";

const MOST_SHEETS = 3;
const MOST_PASSAGES_SENT = 6;
const HEAD_TOKENS = 150;
/** A sheet's name and notes can come before its first rows. */
const OPENING_PASSAGES = 3;

/**
 * Those that a search sent, and those that it considered if the question has a word of their name or header.
 * Others count only if it found nothing.
 */
function sheetsMeant(reading: Reading, asked: string, found: Passage[]): NamedFile[] {
  const shared = sharedWith(asked);
  const isNamed = (path: string) => shared(parse(path).name) > 0;
  const considered = reading.searches
    .flatMap(({ candidates }) => candidates.filter(isSpreadsheet))
    .filter(({ path, text }) => isNamed(path) || shared(text.split("\n", 1)[0]!) > 0);
  const paths = new Set([...found, ...considered].map(({ path }) => path));
  if (!paths.size && reading.onTopic) return [];
  const inScope = reading.files().filter(isSpreadsheet);
  if (!reading.onTopic)
    for (const { path } of inScope) if (inScope.length <= MOST_SHEETS || isNamed(path)) paths.add(path);
  return [...paths].slice(0, MOST_SHEETS).flatMap((path) => inScope.find((file) => file.path === path) ?? []);
}

/** A small model writes Python, unless it has JavaScript to copy. */
export const EXAMPLE = `In another file, with the columns Trip | City | Cost, the total cost by city would be:
const sums = {}; for (const row of table('trips.csv')) sums[row['City']] = (sums[row['City']] ?? 0) + row['Cost']; sums`;

/** Whether the best passage is of a sheet that is too long to be sent whole. */
export function isLongSheet(reading: Reading): boolean {
  const [best] = reading.searches[0]?.passages ?? [];
  if (!best || !isSpreadsheet(best)) return false;
  return reading
    .files()
    .some(({ path, passageCount }) => path === best.path && passageCount > MOST_PASSAGES_SENT);
}

/** Further rows of a sheet that is computed over would only lengthen the prompt, and tempt the model to add them up. */
export const withFewRows = <Found extends Numbered>(found: Found[]): Found[] =>
  found.filter(
    ({ passage }, at) =>
      !isSpreadsheet(passage) || found.findIndex((other) => other.passage.path === passage.path) === at,
  );

/** Tells a model how to read the spreadsheets that a question may be about. Empty if there is none. */
export function sheetsNote({ contents }: Store, reading: Reading, asked: string): string {
  const found = reading.searches.flatMap(({ passages }) => passages).filter(isSpreadsheet);
  const lines = sheetsMeant(reading, asked, found).flatMap((file) => {
    const [[first, last] = [0, -1]] = contents.passageRanges([file]);
    const opening = Array.from({ length: OPENING_PASSAGES }, (_, i) => first + i).filter((id) => id <= last);
    const ids = [...found.filter(({ path }) => path === file.path).map(({ id }) => id), ...opening];
    const rows = ids.flatMap((id) => contents.passages([id])).find(({ place }) => place.rows);
    if (!rows) return [];
    reading.evidence.files.add(file.path);
    const call = [file.name, rows.place.sheet].filter(Boolean).map((name) => JSON.stringify(name));
    const columns = rows.head && `, with the columns ${clipped(rows.head.split("\n").at(-1)!, HEAD_TOKENS)}`;
    return `table(${call.join(", ")})${columns}`;
  });
  if (!lines.length) return "";
  return plain(
    `Passages hold only some rows of a sheet. To count or compute, call run_code on all of them:\n${lines.join("\n")}`,
  );
}
