// A contract names its flat once, and words its clauses much as every other contract does.
// So the passage that matches a question best may be the right clause of the wrong document.
import type { Store } from "../../store/store.js";
import { coverage, keysOf } from "../query/concepts.js";
import { bestFirst, type Contender, isFrom } from "./contender.js";
import { lacks, type Plan } from "./plan.js";

const LEADING = 10;
const MOST_PICKED = 5;
const OPENING_PASSAGES = 3;
/** Of the pairs of words in their openings. Documents that share so many were made from one form. */
const LEAST_SHARED = 0.4;
/** Of what a look-alike has of the question. With less, the document that is asked about has no such clause. */
const LEAST_SUPPLIED = 1 / 3;
/** Log-odds. More than the reranker gives one wording of a clause over another. */
const LOOK_ALIKE = -12;

/** The plan, narrowed to the documents that hold the question's names, if a look-alike without them competes. */
export function pickedByName(store: Store, plan: Plan, contenders: Contender[]): Plan | undefined {
  const { names, sources, subject } = plan;
  const rest = subject.filter((concept) => !names.includes(concept));
  if (!names.length || !rest.length || sources.meant.length) return undefined;
  // One character of a Chinese name is in many words.
  const telling = names.filter(({ word }) => word.length > 1);
  const documents = [...new Set(contenders.slice(0, LEADING).map(({ content }) => content.id))].map(
    (contentId) => {
      const keys = contenders.flatMap(({ content, keys }) => (content.id === contentId ? keys : [])).join("");
      return { contentId, keys, names: telling.filter(({ key }) => keys.includes(key)) };
    },
  );
  type Document = (typeof documents)[number];
  const isAlike = likenessTest(store);
  const outdoes = (owner: Document, rival: Document) =>
    owner.names.length > rival.names.length &&
    rival.names.every((name) => owner.names.includes(name)) &&
    coverage(rival.keys, rest) > 0 &&
    isAlike(owner.contentId, rival.contentId) &&
    owner.names.some((name) => lacks(store, rival.contentId, name));
  const owners = documents.filter((owner) => documents.some((rival) => outdoes(owner, rival)));
  const picked = owners.filter((owner) => !owners.some((other) => outdoes(other, owner)));
  if (!picked.length || picked.length > MOST_PICKED) return undefined;
  const meant = picked.map(({ contentId }) => ({ contentId }));
  return {
    ...plan,
    subject: rest,
    sources: { ...sources, meant, namingWords: names.map(({ word }) => word) },
  };
}

/** Keeps out of the evidence the documents that only look like those which the question or the chat is about. */
export function setAsideLookAlikes(store: Store, plan: Plan, contenders: Contender[]): void {
  const wanted = plan.focus ? [plan.focus] : plan.sources.meant;
  const own = contenders.filter((contender) => wanted.some(isFrom(contender)));
  if (!own.length || wanted.length > MOST_PICKED) return;
  const isAlike = likenessTest(store);
  const isLookAlike = ({ content }: Contender) =>
    wanted.some(({ contentId }) => isAlike(contentId, content.id));
  const others = contenders.filter((contender) => !own.includes(contender));
  const first = others.slice(0, LEADING).find(isLookAlike);
  if (!first) return;
  const matched = plan.subject.filter(({ key }) => first.keys.includes(key));
  const hasClause = !matched.length || own.some(({ keys }) => coverage(keys, matched) >= LEAST_SUPPLIED);
  if (!hasClause && !plan.names.some((name) => lacks(store, first.content.id, name))) return;

  // The clause that was asked for is as good an answer as its look-alike seemed.
  const behind = hasClause ? Math.max(0, first.score - own[0]!.score) : 0;
  for (const contender of own) contender.score += behind;
  for (const contender of others.filter(isLookAlike)) {
    contender.preferences["look-alike"] = LOOK_ALIKE;
    contender.score += LOOK_ALIKE;
  }
  contenders.sort(bestFirst);
}

/** Returns a test of whether two documents open alike. It reads each once. */
function likenessTest({ contents }: Store): (a: number, b: number) => boolean {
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
    const [one, other] = [openingOf(a), openingOf(b)];
    return [...one].filter((pair) => other.has(pair)).length >= LEAST_SHARED * Math.min(one.size, other.size);
  };
}
