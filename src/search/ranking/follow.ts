import { nameWordsOf } from "../../base/text/names.js";
import { functionWords } from "../../base/text/function-words.js";
import { wordsOf } from "../../base/text/words.js";
import type { NamedFile } from "../../store/names.js";
import { textOf } from "../../store/passage.js";
import type { Store } from "../../store/store.js";
import { coverage, keysOf, phraseForms, totalWeight } from "../query/concepts.js";
import { isCalled } from "../query/sources.js";
import { T } from "../t.js";
import { type Contender, contendersFor, logistic } from "./contender.js";
import type { Plan } from "./plan.js";

const LEADS = 2;
const MOST_COMPARED = 5;
const MOST_MENTIONED_FILES = 40;
const MOST_NAMES = 12;
/** A name that more passages hold is a topic, not a link. */
const MOST_USES_OF_A_LINK = 6;
const NAME =
  /\p{Lu}[\p{L}\d'’-]+(?: (?:of |the |de |van |von )?\p{Lu}[\p{L}\d'’-]+)+|(?<=《)[^》]+|\b[A-Z]+-?\d{3,}\b/gu;

/**
 * For a question that one passage only begins to answer: finds passages in other documents that the best ones
 * point to, by a title or a rare name, and that supply what those lack. Sets `followed`, adding contenders as needed.
 */
export function follow(store: Store, contenders: Contender[], plan: Plan): void {
  const [best] = contenders;
  // A question that names a few reports compares them, and needs something from each.
  for (const { contentId } of plan.sources.meant.length <= MOST_COMPARED ? plan.sources.meant : []) {
    const first = contenders.find(({ content }) => content.id === contentId);
    if (first && first !== best) first.followed = Math.exp((first.score - best!.score) / 4) / 2;
  }
  for (const lead of contenders.slice(0, LEADS)) {
    const lacking = plan.concepts.filter(({ key }) => !lead.keys.includes(key));
    const need = totalWeight(lacking) / (totalWeight(plan.concepts) || 1);
    const mentioned = mentionedFiles(store, lead, plan);
    const names = linkingNames(store, lead, plan);
    const ids = store.contents.passageRanges(mentioned.map(({ contentId }) => contentId)).flatMap((range) => [
      range[0],
      ...store.keywords
        .search(
          "passage",
          lacking.flatMap(({ terms }) => terms),
          1,
          [range],
        )
        .map(({ id }) => id),
    ]);
    ids.push(
      ...store.keywords
        .search(
          "passage",
          names.flatMap(({ terms }) => terms),
          20,
          plan.ranges,
        )
        .map(({ id }) => id),
    );
    const floor = contenders.at(-1)!.score;
    for (const found of contendersFor(
      store,
      ids.filter((id) => !contenders.some(({ passage }) => passage.id === id)),
    ))
      contenders.push({ ...found, score: floor });

    const leadTitle = keysOf(lead.content.title?.replace(/\(.*\)$/, "") ?? "");
    const spelled = distinct(plan.sources.spelled);
    for (const other of contenders) {
      if (
        other.content.id === lead.content.id ||
        (other.content.title && other.content.title === lead.content.title)
      )
        continue;
      const isThis = ({ contentId }: NamedFile) => contentId === other.content.id;
      const link = Math.max(
        mentioned.some(isThis) ? T.hTitle : 0,
        spelled.some(isThis) ? T.hSpelled : 0,
        leadTitle.trim() && other.keys.includes(leadTitle) ? T.hBack : 0,
        names.some(({ key }) => other.keys.includes(key)) ? T.hName : 0,
      );
      if (!link) continue;
      const odds =
        T.hBias +
        link +
        T.hNeed * need +
        T.hMiss * coverage(other.keys, lacking) +
        T.hOpen * Number(other.passage.id === other.passage.sectionId) -
        T.hGap * (best!.score - other.score);
      other.followed = Math.max(
        other.followed ?? 0,
        logistic(odds) * Math.exp((lead.score - best!.score) / 2),
      );
    }
  }
}

/** A title that several documents share points to none of them. */
const distinct = (files: NamedFile[]) =>
  files.filter(
    (file) =>
      !files.some((other) => other.contentId !== file.contentId && file.title && other.title === file.title),
  );

function mentionedFiles(store: Store, { passage }: Contender, { files, query }: Plan): NamedFile[] {
  const words = nameWordsOf(textOf(passage));
  const telling = [...new Set(words)].filter(
    (word) => word.length > 1 && !functionWords.get(query.language)?.has(word),
  );
  const candidates = store.names.search(telling, MOST_MENTIONED_FILES, "name title");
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
      key.trim() && !asked.includes(key) && store.keywords.count(terms) <= MOST_USES_OF_A_LINK,
  );
}
