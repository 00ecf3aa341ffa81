import type { StoredPassage } from "../../store/passage.js";

const HEADING =
  /^(?:[\d.]+\s*)?(?:references|bibliography|works cited|literature cited|literatur(?:verzeichnis)?|références|参考文献|參考文獻)\s*$/i;
/** Authors' initials, volumes with pages, and the names of archives. */
const CITATION_MARK =
  /\p{Lu}\p{Ll}+,? (?:\p{Lu}\.[ -]?){1,3},|\p{Lu}\p{Ll}+ \p{Lu}{1,2},|\d+\s?(?:\(\d+\))?:\s?\d+[–-]\d+|\b(?:pp\.|pages) \d+[–-]\d+|\bdoi\b|arXiv|In Proceedings|\[[JMCD]\]|\. (?:19|20)\d\d[a-z]?\. /gu;
const MOST_CHARACTERS_PER_MARK = 120;

/** A list of references is full of a paper's keywords, and answers nothing that the paper does not. */
export function isBibliography({ place, body }: StoredPassage): boolean {
  const marks = body.match(CITATION_MARK)?.length ?? 0;
  return (
    (marks > 0 && HEADING.test(place.headings?.at(-1) ?? "")) ||
    (marks >= 3 && body.length / marks < MOST_CHARACTERS_PER_MARK)
  );
}
