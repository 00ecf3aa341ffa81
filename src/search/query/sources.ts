import { functionWords } from "../../base/text/function-words.js";
import { nameWordsOf } from "../../base/text/names.js";
import { isUnspaced } from "../../base/text/words.js";
import { includes, sizeOf } from "../../store/id-ranges.js";
import { LONG_DOCUMENT_PASSAGES, type NamedFile } from "../../store/names.js";
import type { Store } from "../../store/store.js";
import { type Query, YEAR } from "./parse.js";

/** The documents that a question names. */
export interface Sources {
  /** Those whose title or file name it spells out. */
  spelled: NamedFile[];
  /** Those that fit its company, product or year best. Their passages rarely repeat such words. */
  meant: { contentId: number; path?: string }[];
  /** The question's words that do that naming. */
  namingWords: string[];
  /** They were only told from their look-alikes, so the answer may go on in a document of another kind. */
  leadsOn?: boolean;
}

/** A word, or two that stand together: "Best Buy" may be BESTBUY in a file's name. */
type Name = string[];

const MOST_FILES = 60;
const MOST_FILES_WITH_A_WORD = 10_000;
/** A word names the documents that are called by it only if this share of its uses is inside them. */
const LEAST_SHARE_OF_USES = 0.5;
/** A word that is merely in a title or on a cover must also be used this often. */
const LEAST_USES = 5;
const MOST_RANKED_USES = 5000;
const REPORT_PASSAGES = 150;
const MOST_WORDS_OF_A_NAME = 4;

const Fit = { none: 0, about: 1, title: 2, fileName: 3 } as const;

const holds = (field: string, words: string) => ` ${field} `.includes(` ${words} `);

function fitOf(file: NamedFile, name: Name): number {
  const within = (field: string) => holds(field, name.join(" ")) || holds(field, name.join(""));
  return within(file.name)
    ? Fit.fileName
    : within(file.title)
      ? Fit.title
      : within(file.about)
        ? Fit.about
        : Fit.none;
}

/** True when a text's words spell out the file's title or name, and that is more than a number or function words. */
export function isCalled({ name, title }: NamedFile, words: string[], tellingWords: string[]): boolean {
  const text = words.join(" ");
  return [title, name].some(
    (field) =>
      holds(text, field) && field.split(" ").some((word) => /\D/.test(word) && tellingWords.includes(word)),
  );
}

/** `onlyFile` is the one file that is being searched, if there is just one. */
export function namedSources(
  store: Store,
  query: Query,
  inScope: (file: NamedFile) => boolean,
  onlyFile?: string,
): Sources {
  const question = query.question.replace(/\bFY ?'?(\d\d)\b/gi, "FY 20$1");
  const asked = nameWordsOf(question);
  const years = [...new Set(question.match(YEAR))];
  const words = [...new Set(asked)].filter(
    (word) => word.length > 1 && !functionWords.get(query.language)?.has(word),
  );
  const joinable = (word: string) => words.includes(word) && !isUnspaced(word) && !/\d/.test(word);
  const names = [
    ...words.map((word) => [word]),
    ...asked
      .slice(1)
      .map((word, i) => [asked[i]!, word])
      .filter((pair) => pair.every(joinable)),
  ];
  const joined = names.map((name) => name.join(""));
  const files = onlyFile
    ? [store.names.of(onlyFile) ?? []].flat()
    : store.names.search(store.names.rare(joined, MOST_FILES_WITH_A_WORD), MOST_FILES).filter(inScope);

  const yearFit = (file: NamedFile) => Math.max(Fit.none, ...years.map((year) => fitOf(file, [year])));
  // A paper's title gives its topic, which other documents discuss too. A report's cover gives its owner.
  const answersTo = (file: NamedFile, name: Name) => {
    const fit = fitOf(file, name);
    if (file.passageCount < LONG_DOCUMENT_PASSAGES)
      return fit === Fit.fileName && holds(asked.join(" "), file.name);
    if (fit === Fit.none || fit === Fit.fileName) return fit === Fit.fileName;
    const isBareName = fit === Fit.title && file.title.split(" ").length <= MOST_WORDS_OF_A_NAME;
    return !onlyFile && (isBareName || file.passageCount >= REPORT_PASSAGES || yearFit(file) > Fit.none);
  };
  const naming = names.filter((name) => {
    if (/^\d+$/.test(name[0]!) || !files.some((file) => answersTo(file, name))) return false;
    return (
      onlyFile !== undefined ||
      belongsTo(
        store,
        name,
        files.filter((file) => fitOf(file, name)),
      )
    );
  });

  const merit = (file: NamedFile) =>
    naming.filter((name) => fitOf(file, name)).length * (Fit.fileName + 1) + yearFit(file);
  // Each name chooses its own documents, so that a comparison of two companies draws on both.
  const meant = [
    ...new Set(
      naming.flatMap((name) => {
        const called = files.filter((file) => answersTo(file, name));
        const best = Math.max(...called.map(merit));
        return called.filter((file) => merit(file) === best);
      }),
    ),
  ];
  const namedYears = years.filter((year) => meant.length && meant.every((file) => fitOf(file, [year])));
  return {
    spelled: files.filter((file) => isCalled(file, asked, words)),
    meant,
    namingWords: [...new Set(naming.flat()), ...namedYears],
  };
}

/** Tells a company's name from a word such as "report", which is in some file names but used everywhere. */
function belongsTo(store: Store, name: Name, called: NamedFile[]): boolean {
  const ranges = store.contents.passageRanges(called);
  // With this many, most must be elsewhere, and ranking them would be slow.
  const tooMany = Math.max(MOST_RANKED_USES, sizeOf(ranges) / LEAST_SHARE_OF_USES);
  if (store.keywords.countUpTo([{ words: name }], tooMany + 1) > tooMany) return false;
  const uses = store.keywords.search("passage", [{ words: name }], 100);
  const inside = uses.filter(({ id }) => includes(ranges, id)).length;
  return (
    inside >= uses.length * LEAST_SHARE_OF_USES &&
    (inside >= LEAST_USES || called.some((file) => fitOf(file, name) === Fit.fileName))
  );
}
