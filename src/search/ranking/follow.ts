import { functionWords } from "../../base/text/function-words.js";
import { nameWordsOf } from "../../base/text/names.js";
import { wordsOf } from "../../base/text/words.js";
import { type NamedFile, withoutQualifier } from "../../store/names.js";
import { textOf } from "../../store/passage.js";
import type { Store } from "../../store/store.js";
import { coverage, keysOf, phraseForms, totalWeight } from "../query/concepts.js";
import { isCalled } from "../query/sources.js";
import { type Contender, contendersFor, isFrom, logistic } from "./contender.js";
import type { Plan } from "./plan.js";

const LEADS = 2;
const MOST_COMPARED = 5;
const MOST_MENTIONED_FILES = 40;
const MOST_FILES_WITH_A_WORD = 200;
const MOST_NAMES = 12;
/** A name that more passages hold is a topic, not a link. */
const MOST_USES_OF_A_LINK = 6;
const NAME =
  /\p{Lu}[\p{L}\d'’-]+(?: (?:of |the |de |van |von )?\p{Lu}[\p{L}\d'’-]+)+|(?<=《)[^》]+|\b[A-Z]+-?\d{3,}\b/gu;

/** Log-odds that a passage is the other half of an answer, by how it is linked to the first half. */
const LINK = { mentionedByLead: 3.5, namedInQuestion: 3, mentionsLead: 2, sharesName: 1.5 };
const ODDS = { bias: -6.5, leadLacks: 3, suppliesIt: 4, opensDocument: 1, perPointBehind: -0.1 };
/** That a clause is the answer, when it has all that the passage naming its subject lacks. */
const CLAUSE_CHANCE = 0.2;

/** For a question that one passage only begins to answer. Sets `followed`, and adds contenders as needed. */
export function follow(store: Store, contenders: Contender[], plan: Plan): void {
  const [best] = contenders;
  if (!best) return;
  followWithin(best, contenders, plan);
  if (plan.files?.size === 1) return;
  // A question that names a few reports compares them, and needs something from each.
  for (const file of plan.sources.meant.length <= MOST_COMPARED ? plan.sources.meant : []) {
    const first = contenders.find((contender) => isFrom(contender)(file));
    if (first && first !== best) first.followed = Math.exp((first.score - best.score) / 4) / 2;
  }
  // One that names its sources is not about any others.
  if (plan.sources.meant.length && !plan.sources.leadsOn) return;
  for (const lead of contenders.slice(0, LEADS)) followLead(store, contenders, plan, lead);
}

/** A contract names the flat once, and gives the deposit in another clause. */
function followWithin(best: Contender, contenders: Contender[], { names, subject }: Plan): void {
  const held = subject.filter((concept) => names.includes(concept) && best.keys.includes(concept.key));
  const lacking = subject.filter(({ key }) => !best.keys.includes(key));
  const supplied = ({ keys }: Contender) => coverage(keys, lacking);
  const [clause] = contenders
    .filter(({ content }) => content.id === best.content.id)
    .sort((a, b) => supplied(b) - supplied(a));
  if (held.some(({ key }) => !clause!.keys.includes(key)))
    clause!.followed = CLAUSE_CHANCE * supplied(clause!);
}

/** Searches the documents that `lead` points to, by a title or a rare name, for what it lacks of the question. */
function followLead(store: Store, contenders: Contender[], plan: Plan, lead: Contender): void {
  const { contents, keywords } = store;
  const lacking = plan.concepts.filter(({ key }) => !lead.keys.includes(key));
  const mentioned = mentionedFiles(store, lead, plan);
  const names = linkingNames(store, lead, plan);
  const hits = [
    ...contents.passageRanges(mentioned).flatMap((range) => [
      { id: range[0] },
      ...keywords.search(
        "passage",
        lacking.flatMap(({ terms }) => terms),
        1,
        [range],
      ),
    ]),
    ...keywords.search(
      "passage",
      names.flatMap(({ terms }) => terms),
      20,
      plan.ranges,
    ),
  ];
  const [top, floor] = [contenders[0]!.score, contenders.at(-1)!.score];
  const fresh = hits.map(({ id }) => id).filter((id) => !contenders.some(({ passage }) => passage.id === id));
  contenders.push(
    ...contendersFor(store, fresh).map((found) => ({ ...found, score: floor, unranked: true })),
  );

  const { title } = lead.content;
  const titleKeys = title && keysOf(withoutQualifier(title));
  const spelled = distinct(plan.sources.spelled);
  const need = totalWeight(lacking) / (totalWeight(plan.concepts) || 1);
  for (const other of contenders) {
    if (other.content.id === lead.content.id || (title && other.content.title === title)) continue;
    const link = Math.max(
      mentioned.some(isFrom(other)) ? LINK.mentionedByLead : 0,
      spelled.some(isFrom(other)) ? LINK.namedInQuestion : 0,
      titleKeys && other.keys.includes(titleKeys) ? LINK.mentionsLead : 0,
      names.some(({ key }) => other.keys.includes(key)) ? LINK.sharesName : 0,
    );
    if (!link) continue;
    const odds =
      ODDS.bias +
      link +
      ODDS.leadLacks * need +
      ODDS.suppliesIt * coverage(other.keys, lacking) +
      ODDS.opensDocument * Number(other.passage.id === other.passage.sectionId) +
      ODDS.perPointBehind * (top - other.score);
    other.followed = Math.max(other.followed ?? 0, logistic(odds) * Math.exp((lead.score - top) / 2));
  }
}

/** A title that several documents share points to none of them. */
const distinct = (files: NamedFile[]) =>
  files.filter(
    (file) =>
      !file.title || !files.some((other) => other.contentId !== file.contentId && other.title === file.title),
  );

function mentionedFiles(store: Store, { passage }: Contender, { files, query }: Plan): NamedFile[] {
  const words = nameWordsOf(textOf(passage));
  const telling = [...new Set(words)].filter(
    (word) => word.length > 1 && !functionWords.get(query.language)?.has(word),
  );
  const rare = store.names.rare(telling, MOST_FILES_WITH_A_WORD);
  const candidates = store.names.search(rare, MOST_MENTIONED_FILES, "name title");
  return distinct(
    candidates.filter((file) => (files?.has(file.contentId) ?? true) && isCalled(file, words, telling)),
  );
}

function linkingNames(store: Store, { passage }: Contender, { query }: Plan) {
  const asked = keysOf(query.question);
  const names = [...new Set(textOf(passage).match(NAME))]
    .slice(0, MOST_NAMES)
    .map((name) => phraseForms(wordsOf(name)));
  return names.filter(
    ({ key, terms }) =>
      key.trim() &&
      !asked.includes(key) &&
      store.keywords.countUpTo(terms, MOST_USES_OF_A_LINK + 1) <= MOST_USES_OF_A_LINK,
  );
}
