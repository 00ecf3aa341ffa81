import { functionWords } from "../../base/text/function-words.js";
import { nameWordsOf } from "../../base/text/names.js";
import { isUnspaced } from "../../base/text/words.js";
import type { IdRanges } from "../../store/keywords.js";
import { LONG_DOCUMENT_PASSAGES, type NamedFile } from "../../store/names.js";
import type { Store } from "../../store/store.js";
import type { Query } from "./parse.js";

/** The documents that a question names. */
export interface Sources {
  /** Those whose title or file name it spells out. */
  spelled: NamedFile[];
  /** The long ones that fit its company, product or year best. Their passages rarely repeat such words. */
  meant: NamedFile[];
  /** The question's words that do that naming. */
  namingWords: string[];
}

const MOST_FILES = 60;
const YEAR = /^(19|20)\d\d$/;
/** A word names the documents that are called by it only if this share of its uses is inside them. */
const LEAST_SHARE_OF_USES = 0.5;
/** A word that is merely in a title or on a cover must also be used this often. */
const LEAST_USES = 5;

const holds = (field: string, words: string) => ` ${field} `.includes(` ${words} `);

/** True when a text's words spell out the file's title or name, and that is more than a number or function words. */
export function isCalled({ name, title }: NamedFile, words: string[], tellingWords: string[]): boolean {
  const text = words.join(" ");
  return [title, name].some(
    (field) =>
      holds(text, field) && field.split(" ").some((word) => /\D/.test(word) && tellingWords.includes(word)),
  );
}

const isWithinRanges = (id: number, ranges: IdRanges): boolean =>
  ranges.some(([first, last]) => id >= first && id <= last);

/** `onlyFile` is the one file that is being searched, if there is just one. */
export function namedSources(
  store: Store,
  query: Query,
  inScope: (file: NamedFile) => boolean,
  onlyFile?: string,
): Sources {
  const asked = nameWordsOf(query.question.replace(/\bFY ?'?(\d\d)\b/gi, "FY 20$1"));
  const skipped = functionWords.get(query.language);
  const words = [...new Set(asked)].filter((word) => !skipped?.has(word) && word.length > 1);
  // "Best Buy" may be BESTBUY in a file's name.
  const pairs = asked
    .slice(1)
    .map((word, i) => [asked[i]!, word])
    .filter((pair) => pair.every((word) => words.includes(word) && !isUnspaced(word) && !/\d/.test(word)));
  const names = [...words.map((word) => [word]), ...pairs];
  const files = onlyFile
    ? [store.names.of(onlyFile)!]
    : store.names
        .search(
          names.map((name) => name.join("")),
          MOST_FILES,
        )
        .filter(inScope);

  const spelled = files.filter((file) => isCalled(file, asked, words));

  const long = files.filter(
    (file) => file.passageCount >= LONG_DOCUMENT_PASSAGES || holds(asked.join(" "), file.name),
  );
  const fit = (file: NamedFile, name: string[]) => {
    const within = (field: string) => holds(field, name.join(" ")) || holds(field, name.join(""));
    return within(file.name) ? 3 : within(file.title) ? 2 : within(file.about) ? 1 : 0;
  };
  const naming = names.filter((name) => {
    const called = long.filter((file) => fit(file, name));
    if (!called.length || YEAR.test(name[0]!)) return false;
    const inName = called.some((file) => fit(file, name) === 3);
    if (onlyFile) return inName;
    const uses = store.keywords.search("passage", [{ words: name }], 100);
    const ranges = store.contents.passageRanges(called.map(({ contentId }) => contentId));
    const inside = uses.filter(({ id }) => isWithinRanges(id, ranges)).length;
    return inside >= uses.length * LEAST_SHARE_OF_USES && (inName || inside >= LEAST_USES);
  });
  const years = words.filter((word) => YEAR.test(word));
  const candidates = long.filter((file) => naming.some((name) => fit(file, name)));
  // Each name chooses its own documents, so that a comparison of two companies draws on both.
  const merit = (file: NamedFile) =>
    naming.filter((name) => fit(file, name)).length * 10 +
    Math.max(0, ...years.map((year) => fit(file, [year])));
  const meant = candidates.filter((file) =>
    naming.some(
      (name) =>
        fit(file, name) && !candidates.some((other) => fit(other, name) && merit(other) > merit(file)),
    ),
  );
  const namedYears = years.filter((year) => meant.length && meant.every((file) => fit(file, [year])));
  return { spelled, meant, namingWords: [...new Set(naming.flat()), ...namedYears] };
}
