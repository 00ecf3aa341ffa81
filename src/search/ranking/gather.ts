import { setImmediate as breathe } from "node:timers/promises";
import type { IdRanges } from "../../store/id-ranges.js";
import type { Store } from "../../store/store.js";
import type { Concept } from "../query/concepts.js";
import { searchByConcepts } from "./common-words.js";
import type { Plan } from "./plan.js";

/** The passages that words alone put forward. */
export interface Gathered {
  ids: number[];
  /** BM25 by section. */
  sections: Map<number, number>;
  /** Those on a page that the question names. */
  onNamedPage: Set<number>;
}

const DEPTH = 60;
const SECTION_DEPTH = 200;
const LITERAL_DEPTH = 100;
/** A page number says something only where few documents are meant. */
const MOST_PAGED_DOCUMENTS = 3;

export async function gather({ keywords, contents }: Store, plan: Plan, depth: number): Promise<Gathered> {
  const { query, concepts, subject, related, sources, focus, ranges, uses } = plan;
  const passages = (wanted: Concept[], limit: number, within: IdRanges | undefined) =>
    searchByConcepts(keywords, "passage", wanted, limit, within);
  const meant = sources.meant.length ? contents.passageRanges(sources.meant) : undefined;

  const sections = uses("sections")
    ? searchByConcepts(keywords, "section", subject, SECTION_DEPTH, ranges)
    : [];
  // By now the question is often embedded, and can set out for Chroma.
  await breathe();
  const hits = uses("keywords")
    ? [
        passages(concepts, Math.max(DEPTH, depth), ranges),
        passages(related, DEPTH / 3, meant ?? ranges),
        meant ? passages(subject, DEPTH / 2, meant) : [],
        focus ? passages(concepts, DEPTH / 3, contents.passageRanges([focus])) : [],
        ...query.literals.map(({ words }) =>
          keywords.search("passage", [{ words }], (LITERAL_DEPTH / query.literals.length) | 0, ranges),
        ),
      ].flat()
    : [];
  const paged = sources.meant.length
    ? sources.meant
    : plan.files
      ? [...plan.files.values()]
      : sources.spelled;
  const onNamedPage =
    paged.length > MOST_PAGED_DOCUMENTS
      ? []
      : paged.flatMap(({ contentId }) =>
          query.pages.flatMap((page) => contents.passagesOnPage(contentId, page)),
        );
  const openings = contents.passageRanges(sources.spelled).map(([first]) => first);
  return {
    ids: [...hits.map(({ id }) => id), ...openings, ...onNamedPage],
    sections: new Map(sections.map(({ id, score }) => [id, score])),
    onNamedPage: new Set(onNamedPage),
  };
}
