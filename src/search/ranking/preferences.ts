import { textOf } from "../../store/passage.js";
import { coverage, totalWeight } from "../query/concepts.js";
import { type Literal, literalForm } from "../query/parse.js";
import { isBibliography } from "./bibliography.js";
import { type Contender, isFrom } from "./contender.js";
import type { Gathered } from "./gather.js";
import type { Plan } from "./plan.js";

/** Log-odds. An exact literal is worth more than the models' scores can add up to. */
const ODDS = { exact: 25, code: 10, page: 8, glossary: 7, meant: 3, spelled: 2, focus: 2, bibliography: -2 };
/** A code that more passages hold, as "H1N1" in a library on influenza, is only the topic. */
const MOST_USES_OF_A_CODE = 20;

/** What the question's form says about where its answer lies. */
export function preferencesFor(
  plan: Plan,
  { onNamedPage }: Gathered,
): (contender: Contender) => Contender["preferences"] {
  const { query, concepts, related, sources } = plan;
  const oddsOf = ({ words, isExact }: Literal) => {
    if (isExact) return ODDS.exact;
    const own = concepts.filter(({ word }) => words.includes(word));
    const isRare = own.some(({ count }) => count <= MOST_USES_OF_A_CODE);
    return isRare ? (ODDS.code * totalWeight(own)) / (totalWeight(concepts) || 1) : 0;
  };

  return (contender) => {
    const { passage, keys } = contender;
    const plain = query.literals.length ? literalForm(textOf(passage)) : "";
    const preferences = {
      literal: query.literals.reduce(
        (sum, literal) => sum + (holdsLiteral(plain, literal) ? oddsOf(literal) : 0),
        0,
      ),
      "named-source":
        (sources.meant.some(isFrom(contender)) ? ODDS.meant : 0) +
        (sources.spelled.some(isFrom(contender)) ? ODDS.spelled : 0),
      "named-page": onNamedPage.has(passage.id) ? ODDS.page : 0,
      focus: plan.focus && isFrom(contender)(plan.focus) ? ODDS.focus : 0,
      glossary: ODDS.glossary * coverage(keys, related),
      bibliography: !query.asksForReferences && isBibliography(passage) ? ODDS.bibliography : 0,
    };
    return Object.fromEntries(Object.entries(preferences).filter(([, odds]) => odds));
  };
}

/** "1.2.3" is in "v1.2.3" but not in "1.2.30", and `user_id` is not in `user_id_hash`. */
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
