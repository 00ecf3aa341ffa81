import type { Store } from "../../../store/store.js";
import { shareKnown, termsOf } from "../../citations/terms.js";
import { plain } from "../../evidence.js";
import { clipped } from "../../loop/budget.js";
import type { NamedFile, Reading } from "../../reading.js";
import { isSpreadsheet } from "./run-code.js";

const MOST_SHEETS = 3;
const HEAD_TOKENS = 150;
/** A sheet's name and notes can come before its first rows. */
const OPENING_PASSAGES = 3;

/**
 * Tells a model how to read the spreadsheets that a question may be about: those that a search found, those that it
 * names, and any in scope if no search found its subject. Empty if there is none.
 */
export function sheetsNote({ contents }: Store, reading: Reading, asked: string): string {
  const found = reading.searches.flatMap(({ passages }) => passages).filter(isSpreadsheet);
  const terms = new Set(termsOf(asked));
  const isNamed = ({ name }: NamedFile) => shareKnown(termsOf(name.replace(/\.\w+$/, "")), terms) > 0;
  const inScope = reading.files().filter(isSpreadsheet);
  const sheets = new Set([
    ...found.flatMap((passage) => inScope.filter(({ path }) => path === passage.path)),
    ...inScope.filter(isNamed),
    ...(reading.onTopic || inScope.length > MOST_SHEETS ? [] : inScope),
  ]);
  const lines = [...sheets].slice(0, MOST_SHEETS).flatMap((file) => {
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
