import { chineseWordsOf, GRAMMAR, knownPlacesIn, SURNAMES } from "../../base/text/chinese.js";
import { fold, isUnspaced } from "../../base/text/words.js";
import type { Store } from "../../store/store.js";
import { simplify } from "./chinese.js";
import { type Concept, keysOf, phraseForms } from "./concepts.js";
import type { Query } from "./parse.js";

/** How many of the passages that hold a word are read, to see how they write it. */
const SAMPLED = 3;
const LONGEST_CHINESE_NAME = 6;
const DOUBLE_SURNAME = /^(?:欧阳|司马|上官|诸葛|司徒|皇甫|夏侯|令狐|慕容)/;
const NAMES_ITS_KIND = "[省市县镇村]|(?:有限|股份)*(?:公司|集团|银行|医院|大学)";

/** The words that a question writes with a capital, other than at its start. */
export const capitalisedIn = ({ question }: Query): string[] =>
  question.match(/(?<=. )\p{Lu}[\p{L}\d-]*/gu) ?? [];

/** The people, places and firms in a question, as it spells them. Where no capital marks one, the library tells. */
export function namesInQuestion(store: Store, query: Query): string[] {
  const capitalised = capitalisedIn(query).filter((word) => query.words.includes(fold(word.split("-")[0]!)));
  const usesOf = (word: string) =>
    store.contents.passages(store.keywords.first(phraseForms([word]).terms, SAMPLED)).map(({ body }) => body);
  const unmarked = (capitalised.length ? [] : (query.question.match(/\p{LC}{2,}/gu) ?? [])).filter(
    (word) => query.words.includes(fold(word)) && isWrittenAsName(word, usesOf(fold(word))),
  );
  return [...capitalised, ...unmarked, ...chineseNames(query.question, usesOf)];
}

/** The concepts that spell these names. */
export function spelling(names: string[], concepts: Concept[]): Concept[] {
  const keys = keysOf(names.join(" "));
  return concepts.filter(({ key }) => keys.includes(key));
}

/** Always with a capital, and not only as a heading, at a sentence's start or as a contract's "the Tenant". */
function isWrittenAsName(word: string, texts: string[]): boolean {
  const uses = texts.flatMap((text) =>
    [...text.matchAll(new RegExp(`(?<!\\p{L})${word}(?!\\p{L})`, "giu"))].map(({ 0: use, index }) => ({
      use,
      before: text.slice(0, index),
      after: text.slice(index + use.length),
    })),
  );
  return (
    uses.every(({ use, before }) => /^\p{Lu}/u.test(use) && !/\b(?:the|an?|this) $/i.test(before)) &&
    uses.some(
      ({ before, after }) => /[\p{Ll},:|] $/u.test(before) || /^(?: \||[ -]\p{Lu}\p{Ll})/u.test(after),
    )
  );
}

/** A known place; a surname and what the library has after it; a word that it writes before "city" or "company". */
function chineseNames(question: string, usesOf: (word: string) => string[]): string[] {
  if (!isUnspaced(question)) return [];
  const text = [...question].map(simplify).join("");
  const found = chineseWordsOf(text).flatMap(({ segment, index }) => {
    const run = new RegExp(`^(?:(?![${GRAMMAR}])\\p{Script=Han}){2,${LONGEST_CHINESE_NAME}}`, "u");
    let [name] = run.exec(text.slice(index)) ?? [];
    if (!name) return [];
    const uses = simplify(usesOf(name.slice(0, 2)).join("\n"));
    while (name && !uses.includes(name)) name = name.slice(0, -1);
    // A surname that starts a dictionary's word of two characters is only a syllable there.
    const isPerson = DOUBLE_SURNAME.test(name) || (SURNAMES.includes(segment[0]!) && segment.length !== 2);
    const isName = name.length > 1 && (isPerson || new RegExp(`${name}(?:${NAMES_ITS_KIND})`).test(uses));
    return isName ? name : [];
  });
  const names = [...new Set([...found, ...knownPlacesIn(text)])];
  return names
    .filter((name) => !names.some((other) => other !== name && other.includes(name)))
    .map((name) => question.slice(text.indexOf(name)).slice(0, name.length));
}
