// A contract names its flat once, and words its clauses much as every other contract does.
// So the passage that matches a question best may be the right clause of the wrong document.
import { functionWords } from "../../base/text/function-words.js";
import { isUnspaced } from "../../base/text/words.js";
import type { Store } from "../../store/store.js";
import { type Concept, coverage, keysOf } from "../query/concepts.js";
import { CARRIES_ON } from "../query/parse.js";
import { bestFirst, type Contender, isFrom } from "./contender.js";
import { lacks, type Plan } from "./plan.js";

const LEADING = 10;
const MOST_PICKED = 5;
const OPENING_PASSAGES = 3;
/** Of the pairs of words in their openings. Documents that share so many were made from one form. */
const LEAST_SHARED = 0.4;
/** They name the kind of answer and not its subject, so one wording of a clause has them and another not. */
const MEASURES = keysOf(
  "amount period length duration date price cost sum value size number 金额 数额 期限 日期 时间 价格",
);
/** Log-odds. */
const LEAD = 1;

/** What the contenders show of one document. */
interface Glimpse {
  contentId: number;
  /** Of its sentences, in reading order. */
  keys: string[];
  names: Concept[];
}

/** The plan, narrowed to the documents that hold the question's names, if a look-alike without them competes. */
export function pickedByName(store: Store, plan: Plan, contenders: Contender[]): Plan | undefined {
  const { names, sources, subject, focus } = plan;
  const rest = subject.filter((concept) => !names.includes(concept));
  if (!names.length || !rest.length || sources.meant.length || plan.query.spansDocuments) return undefined;
  const documents = glimpsesOf(contenders, names.filter(tellsApart));
  const isAlike = likenessTest(store, plan);
  const outdoes = (owner: Glimpse, rival: Glimpse) =>
    owner.names.length > rival.names.length &&
    rival.names.every((name) => owner.names.includes(name)) &&
    coverage(rival.keys.join(""), rest) > 0 &&
    isAlike(owner.contentId, rival.contentId) &&
    owner.names.some((name) => lacks(store, rival.contentId, name));
  const holders = documents.filter((owner) => documents.some((rival) => outdoes(owner, rival)));
  const owners = holders.filter((owner) => !holders.some((other) => outdoes(other, owner)));
  // A form says early whom it is about. Later on it only mentions others.
  const placeIn = ({ keys }: Glimpse, { key }: Concept) =>
    keys.findIndex((sentence) => sentence.includes(key));
  const picked = owners.filter((owner) =>
    owner.names.some((name) =>
      owners.every((other) => !other.names.includes(name) || placeIn(owner, name) <= placeIn(other, name)),
    ),
  );
  if (!picked.length || picked.length > MOST_PICKED) return undefined;
  const meant = picked.map(({ contentId }) => ({ contentId }));
  return {
    ...plan,
    subject: rest,
    sources: { ...sources, meant, namingWords: names.map(({ word }) => word), leadsOn: true },
    focus: meant.find(({ contentId }) => contentId === focus?.contentId),
  };
}

function glimpsesOf(contenders: Contender[], names: Concept[]): Glimpse[] {
  const inOrder = contenders.toSorted((a, b) => a.passage.id - b.passage.id);
  return [...new Set(contenders.slice(0, LEADING).map(({ content }) => content.id))].map((contentId) => {
    const own = inOrder.filter(({ content }) => content.id === contentId);
    const keys = [keysOf(own[0]!.passage.context), ...own.flatMap(({ sentenceKeys }) => sentenceKeys)];
    return { contentId, keys, names: names.filter(({ key }) => keys.some((each) => each.includes(key))) };
  });
}

/**
 * Marks the passages of documents that only look like those which the question or the chat is about, and puts the
 * right clause ahead of them. One that has a word of the question which those lack may be meant after all.
 */
export function setAsideLookAlikes(store: Store, plan: Plan, contenders: Contender[]): void {
  const { sources, focus, names, concepts, query } = plan;
  const wanted = names.length || !focus ? sources.meant : [focus];
  const own = contenders.filter((contender) => wanted.some(isFrom(contender)));
  if (!own.length || wanted.length > MOST_PICKED || query.spansDocuments) return;
  const isAlike = likenessTest(store, plan);
  const lacking = concepts.filter(
    (concept) => tellsApart(concept) && wanted.every(({ contentId }) => lacks(store, contentId, concept)),
  );
  const others = contenders.filter((contender) => !own.includes(contender));
  const isLookAlike = ({ content: { id } }: Contender) =>
    wanted.some(({ contentId }) => isAlike(contentId, id)) &&
    lacking.every((concept) => lacks(store, id, concept)) &&
    (!names.length || names.some((name) => lacks(store, id, name)));
  const first = others.slice(0, LEADING).find(isLookAlike);
  // A question of several words, which another answers better, may have moved on to it.
  const mayHaveMoved = !sources.meant.length && concepts.filter(tellsApart).length > 1;
  if (!first || (mayHaveMoved && first.score > own[0]!.score)) return;

  const behind = Math.max(0, first.score + LEAD - own[0]!.score);
  for (const contender of own) contender.score += behind;
  contenders.sort(bestFirst);
  // "What are the totals?" may be about them all, whichever the chat cited last.
  if (sources.meant.length || CARRIES_ON.test(query.question))
    for (const contender of others) contender.isLookAlike = isLookAlike(contender);
}

/** In Chinese, one character says too little, and so does a pair that runs into a function word. */
const tellsApart = ({ word, key, count }: Concept) =>
  count > 0 &&
  !MEASURES.includes(key) &&
  (!isUnspaced(word) || (word.length > 1 && ![...word].some((each) => functionWords.get("zh")!.has(each))));

/** Returns a test of whether a document only looks like the wanted one: it opens alike, and was not asked for by title. */
function likenessTest({ contents }: Store, { sources }: Plan): (wanted: number, other: number) => boolean {
  const isSpelled = (id: number) => sources.spelled.some(({ contentId }) => contentId === id);
  const openings = new Map<number, Set<string>>();
  const openingOf = (contentId: number) => {
    if (!openings.has(contentId)) {
      const text = contents.passagesOf(contentId, OPENING_PASSAGES).map(({ body }) => body);
      const words = keysOf(text.join(" ")).split(" ");
      openings.set(contentId, new Set(words.map((word, i) => `${word} ${words[i + 1]}`)));
    }
    return openings.get(contentId)!;
  };
  return (a, b) => {
    if (isSpelled(b) && !isSpelled(a)) return false;
    const [one, other] = [openingOf(a), openingOf(b)];
    return [...one].filter((pair) => other.has(pair)).length >= LEAST_SHARED * Math.min(one.size, other.size);
  };
}
