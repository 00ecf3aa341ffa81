import type { SearchableFile } from "../../store/files.js";
import type { IdRanges } from "../../store/id-ranges.js";
import type { Store } from "../../store/store.js";
import { type Concept, conceptsOf } from "../query/concepts.js";
import { namesInQuestion, spelling } from "../query/names.js";
import { parseQuery, type Query } from "../query/parse.js";
import { namedSources, type Sources } from "../query/sources.js";
import type { SearchRequest } from "../searcher.js";
import { isWholeLibrary, partInScope } from "../scope.js";

/** The parts of a search that an evaluation can turn off, to see what each earns. */
export const SEARCH_STAGES = [
  "keywords",
  "sections",
  "vectors",
  "sources",
  "glossary",
  "reranking",
  "following",
  "trimming",
] as const;
export type SearchStage = (typeof SEARCH_STAGES)[number];

/** What one search looks for, and where. */
export interface Plan {
  query: Query;
  /** What the question itself asks for. */
  concepts: Concept[];
  /** The same, less the words that only name the source. */
  subject: Concept[];
  /** What the glossary adds to that. */
  related: Concept[];
  /** The concepts that spell a name. */
  names: Concept[];
  sources: Sources;
  /** The document that the chat is about, unless the question names another, or has a name that only others have. */
  focus?: { contentId: number };
  /** By content. Undefined for the whole library, as are the ranges. */
  files?: Map<number, SearchableFile>;
  ranges?: IdRanges;
  uses: (stage: SearchStage) => boolean;
}

export function planSearch(
  store: Store,
  { query: text, scope = {}, without = [], focus }: SearchRequest,
): Plan {
  const uses = (stage: SearchStage) => !without.includes(stage);
  const query = parseQuery(text);
  const part = isWholeLibrary(scope) ? undefined : partInScope(store, scope);
  const { files: scoped, byContent: files, ranges } = part ?? {};
  const inflected =
    query.language !== "en" ||
    (query.isBare &&
      [...store.contents.passagesByLanguage().keys()].some(
        (language) => !["en", "zh", "ja"].includes(language),
      ));
  const all = conceptsOf(store, query, inflected, ranges);
  const sources = uses("sources")
    ? namedSources(
        store,
        query,
        ({ contentId }) => files?.has(contentId) ?? true,
        scoped?.length === 1 ? scoped[0]!.path : undefined,
      )
    : { spelled: [], meant: [], namingWords: [] };
  const concepts = all.filter(({ related }) => !related);
  const subject = concepts.filter(({ word }) => !sources.namingWords.includes(word));
  const names = spelling(namesInQuestion(store, query), concepts);
  const contentId =
    focus && !sources.meant.length && !sources.spelled.length && store.files.get(focus)?.contentId;
  const staysInFocus =
    contentId && (files?.has(contentId) ?? true) && !names.some((name) => lacks(store, contentId, name));
  return {
    query,
    concepts,
    subject: subject.length ? subject : concepts,
    names,
    related: uses("glossary") ? all.filter(({ related, count }) => related && count) : [],
    sources,
    focus: staysInFocus ? { contentId } : undefined,
    files,
    ranges,
    uses,
  };
}

/** Whether a document lacks a word that the library has. */
export const lacks = ({ contents, keywords }: Store, contentId: number, { terms, count }: Concept): boolean =>
  count > 0 && !contents.passageRanges([{ contentId }]).some((range) => keywords.countUpTo(terms, 1, range));
