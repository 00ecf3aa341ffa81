import { chineseWordsOf, GRAMMAR, knownPlacesIn, SURNAMES } from "../../base/text/chinese.js";
import { fold, isUnspaced, wordsOf } from "../../base/text/words.js";
import type { Store } from "../../store/store.js";
import { simplify } from "./chinese.js";
import { type Concept, keysOf, phraseForms } from "./concepts.js";
import { type Query, YEAR } from "./parse.js";

/** How many of the passages that hold a word are read, to see how they write it. */
const SAMPLED = 3;
const CASED_WORD = /\p{LC}{2,}/gu;
const DOUBLE_SURNAME = /^(?:欧阳|司马|上官|诸葛|司徒|皇甫|夏侯|令狐|慕容)/;
const PART_OF_A_NAME = `(?![${GRAMMAR}])\\p{Script=Han}`;
const CHINESE_RUN = new RegExp(`^(?:${PART_OF_A_NAME}){2,6}`, "u");

/** The words that a question writes with a capital, other than at its start. */
export const capitalisedIn = ({ question }: Query): string[] =>
  question.match(/(?<=. )\p{Lu}[\p{L}\d-]*/gu) ?? [];

/** The people, places, firms and years in a question, as it spells them. Where no capital marks one, the library tells. */
export function namesInQuestion(store: Store, query: Query): string[] {
  const holdersOf = (word: string) =>
    store.contents.passages(store.keywords.first(phraseForms([word]).terms, SAMPLED));
  const usesOf = (word: string) => holdersOf(word).map(({ body }) => body);
  const isColumn = (word: string) => holdersOf(word).some(({ head }) => wordsOf(head).includes(word));
  const capitalised = capitalisedIn(query).filter((name) => {
    const word = fold(name.split("-")[0]!);
    return query.words.includes(word) && !isColumn(word);
  });
  const unmarked = (capitalised.length ? [] : (query.question.match(CASED_WORD) ?? [])).filter(
    (word) => query.words.includes(fold(word)) && isWrittenAsName(fold(word), usesOf(fold(word))),
  );
  return [
    ...capitalised,
    ...unmarked,
    ...(query.question.match(YEAR) ?? []),
    ...chineseNames(query.question, usesOf),
  ];
}

/** The concepts that spell these names. */
export function spelling(names: string[], concepts: Concept[]): Concept[] {
  const keys = keysOf(names.join(" "));
  return concepts.filter(({ key }) => keys.includes(key));
}

/** Always with a capital, and not only as a heading, at a sentence's start or as a contract's "the Tenant". */
function isWrittenAsName(word: string, texts: string[]): boolean {
  const text = texts.join("\n");
  const uses = [...text.matchAll(CASED_WORD)]
    .filter(([use]) => use.length === word.length && fold(use) === word)
    .map(({ 0: use, index }) => ({
      use,
      before: text.slice(0, index),
      after: text.slice(index + use.length),
    }));
  return (
    uses.every(({ use, before }) => /^\p{Lu}/u.test(use) && !/\b(?:the|an?|this) $/i.test(before)) &&
    uses.some(
      ({ before, after }) => /[\p{Ll},:|] $/u.test(before) || /^(?: \||[ -]\p{Lu}\p{Ll})/u.test(after),
    )
  );
}

/** A known place; a surname and what the library has after it; a word that it writes as a town's or a firm's name. */
function chineseNames(question: string, usesOf: (word: string) => string[]): string[] {
  if (!isUnspaced(question)) return [];
  const text = simplify(question);
  const found = chineseWordsOf(text).flatMap(({ segment, index }) => {
    let [name] = CHINESE_RUN.exec(text.slice(index)) ?? [];
    if (!name) return [];
    const uses = usesOf(name.slice(0, 2)).map(simplify);
    while (name && !uses.some((use) => use.includes(name!))) name = name.slice(0, -1);
    if (name.length < 2) return [];
    // A surname that starts a dictionary's word of two characters is only a syllable there.
    const isPerson = DOUBLE_SURNAME.test(name) || (SURNAMES.includes(segment[0]!) && segment.length !== 2);
    const town = new RegExp(`${name}[省市县镇](?![场长])`);
    // The word for a trade stands in firms' names too, but not only there.
    const firm = new RegExp(`${name}(?:${PART_OF_A_NAME}){0,4}(?:有限|股份|集团)`, "u");
    return isPerson || uses.some((use) => town.test(use)) || uses.every((use) => firm.test(use)) ? name : [];
  });
  const names = [...new Set([...found, ...knownPlacesIn(text)])];
  // Simplifying keeps the number of characters, but not their lengths.
  const asAsked = (name: string) => {
    const start = [...text.slice(0, text.indexOf(name))].length;
    return [...question].slice(start, start + [...name].length).join("");
  };
  return names.filter((name) => !names.some((other) => other !== name && other.includes(name))).map(asAsked);
}
