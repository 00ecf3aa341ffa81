import { textOf } from "../../store/passage.js";
import { coverage, totalWeight } from "../query/concepts.js";
import { type Literal, literalForm } from "../query/parse.js";
import { T } from "../t.js";
import { isBibliography } from "./bibliography.js";
import type { Contender } from "./contender.js";
import type { Gathered } from "./gather.js";
import type { Plan } from "./plan.js";

/** More than everything else can add up to. */
const DECISIVE = 25;

/** What the question's form says about where its answer lies, as log-odds. */
export function preferencesFor(
  plan: Plan,
  { onNamedPage }: Gathered,
): (contender: Contender) => Contender["preferences"] {
  const { query, concepts, related, sources } = plan;
  // A code such as "E07" or "H1N1" may be the point of a question or just its topic: its share of the question tells.
  const oddsOf = ({ words, isExact }: Literal) =>
    isExact
      ? DECISIVE
      : T.literal *
        (totalWeight(concepts.filter(({ word }) => words.includes(word))) / (totalWeight(concepts) || 1)) **
          2;

  return ({ passage, content, keys }) => {
    const plain = query.literals.length ? literalForm(textOf(passage)) : "";
    const isThis = ({ contentId }: { contentId: number }) => contentId === content.id;
    const preferences = {
      literal: query.literals.reduce(
        (sum, literal) => sum + (holdsLiteral(plain, literal) ? oddsOf(literal) : 0),
        0,
      ),
      "named-source":
        (sources.meant.some(isThis) ? T.meant : 0) + (sources.spelled.some(isThis) ? T.spelled : 0),
      "named-page": onNamedPage.has(passage.id) ? T.page : 0,
      glossary: related.length ? T.related * coverage(keys, related) : 0,
      bibliography: !query.asksForReferences && isBibliography(passage) ? T.bib : 0,
    };
    return Object.fromEntries(Object.entries(preferences).filter(([, odds]) => odds));
  };
}

/** "v1.2.3" is not in "v1.2.30", nor `user_id` in `user_id_hash`. */
function holdsLiteral(plain: string, { text }: Literal): boolean {
  for (let at = plain.indexOf(text); at >= 0; at = plain.indexOf(text, at + 1)) {
    const runsOnBefore =
      /^\w/.test(text) && /(?:[a-uw-z\d_]|\wv|\d\.)$/.test(plain.slice(Math.max(0, at - 2), at));
    const runsOnAfter =
      /\w$/.test(text) && /^(?:\w|\.\d)/.test(plain.slice(at + text.length, at + text.length + 2));
    if (!runsOnBefore && !runsOnAfter) return true;
  }
  return false;
}
