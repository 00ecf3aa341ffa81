import { stemmer } from "stemmer";
import { isUnspaced, wordsOf } from "../../base/text/words.js";
import type { IdRanges } from "../../store/id-ranges.js";
import type { Term } from "../../store/keywords.js";
import type { Store } from "../../store/store.js";
import { simplify, spellingsOf } from "./chinese.js";
import { relatedPhrases } from "./glossary.js";
import type { Query } from "./parse.js";

/** One thing that a query asks for, in all the forms that count as it. */
export interface Concept {
  /** The query's word, or a phrase from the glossary. */
  word: string;
  /** For the keyword index. */
  terms: Term[];
  /** What to look for in a text from `keysOf`. */
  key: string;
  /** Its rarity among the passages searched. */
  weight: number;
  /** How many passages hold it. */
  count: number;
  /** True for what the glossary added. */
  related?: boolean;
}

/** Cutting words to their first letters matches the inflections of European languages about as well as stemming. */
const PREFIX_LETTERS = 5;
const MOST_REMEMBERED_KEYS = 50_000;
const keys = new Map<string, string>();

function keyOf(word: string): string {
  let key = keys.get(word);
  if (key === undefined) {
    if (keys.size > MOST_REMEMBERED_KEYS) keys.clear();
    keys.set(word, (key = isUnspaced(word) ? simplify(word) : stemmer(word)));
  }
  return key;
}

/** A text reduced to what matching compares: its words' stems, each between spaces. */
export const keysOf = (text: string): string => ` ${wordsOf(text).map(keyOf).join(" ")} `;

export function occurrences(keys: string, { key }: Concept): number {
  let count = 0;
  for (let at = keys.indexOf(key); at >= 0; at = keys.indexOf(key, at + 1)) count++;
  return count;
}

/** Leaves out what no passage holds: one absent word must not count against every passage. */
export const totalWeight = (concepts: Concept[]): number =>
  concepts.reduce((sum, { weight, count }) => sum + (count && weight), 0);

/** The share of the concepts' weight that a text from `keysOf` holds. */
export const coverage = (keys: string, concepts: Concept[]): number =>
  totalWeight(concepts.filter(({ key }) => keys.includes(key))) / (totalWeight(concepts) || 1);

/** Like `coverage`, but words that the library lacks count too, as they do in judging whether it answers at all. */
export function shareOfQuery(keys: string, concepts: Concept[]): number {
  const all = concepts.reduce((sum, { weight }) => sum + weight, 0);
  return all && totalWeight(concepts.filter(({ key }) => keys.includes(key))) / all;
}

const rarity = (count: number, among: number): number =>
  Math.log(1 + (Math.max(among, count) - count + 0.5) / (count + 0.5));

export function phraseForms(words: string[]): Pick<Concept, "terms" | "key"> {
  const terms =
    words.length === 1 && isUnspaced(words[0]!)
      ? spellingsOf(words[0]!).map((word) => ({ words: [word] }))
      : [{ words }];
  return { terms, key: ` ${words.map(keyOf).join(" ")} ` };
}

/** `inflected` also matches words by their first letters. Within one document, rarity is that document's own. */
export function conceptsOf(store: Store, query: Query, inflected: boolean, ranges?: IdRanges): Concept[] {
  const only = ranges?.length === 1 ? ranges[0] : undefined;
  const among = only ? only[1] - only[0] + 1 : store.contents.countPassages();
  const forms: Omit<Concept, "weight" | "count">[] = query.words.flatMap((word) => {
    const whole = { word, ...phraseForms([word]) };
    if (!inflected || word.length < PREFIX_LETTERS - 1 || isUnspaced(word) || /\d/.test(word)) return [whole];
    // The last letters of a short word may already be its ending.
    const start = word.slice(0, word.length < PREFIX_LETTERS + 2 ? PREFIX_LETTERS - 1 : PREFIX_LETTERS);
    return [whole, { word, terms: [{ words: [start], prefix: true }], key: ` ${keyOf(start)}` }];
  });
  for (const word of relatedPhrases(keysOf(query.question), keysOf))
    forms.push({ word, ...phraseForms(wordsOf(word)), related: true });
  return [...new Map(forms.toReversed().map((form) => [form.key, form])).values()].reverse().map((form) => {
    const count = store.keywords.count(form.terms, only);
    return { ...form, count, weight: rarity(count, among) };
  });
}
