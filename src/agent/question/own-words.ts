// What is searched for a follow-up that no model has rewritten.
import { CARRIES_ON, parseQuery } from "../../search/query/parse.js";
import type { TraceInput } from "../../traces/trace.js";
import { MONTHS } from "../citations/names.js";
import { leansOnChat, POINTS_BACK, questionsOf, substanceOf } from "./follow-up.js";

type NamesIn = (question: string) => string[];

/** Names that stand together, such as "Ada King". */
interface Mention {
  text: string;
  index: number;
  preposition?: string;
}

const PREPOSITION = /\b(?:in|at|on|for|from|to|by|with)(?= $)/i;

/**
 * A question that leans on the chat is searched with the last full one and the latest that carried that on.
 * It is also searched alone, if it says anything. A new name ("And Bob's?") takes the place of the one before.
 */
export function ownWords(input: TraceInput, namesIn: NamesIn): string[] {
  const [first, ...later] = questionsOf(input);
  let [full, carried, queries] = [first!, "", [first!]];
  for (const question of later) {
    const names = namesIn(question);
    const carriesOn = CARRIES_ON.test(question);
    const needsOldName = parseQuery(question).spansDocuments || (!carriesOn && POINTS_BACK.test(question));
    const renames = names.length > 0 && !needsOldName;
    const saysMore = substanceOf(withoutNames(question, names)).length > 0;
    const renamed = renames
      ? withName(full, mentionsIn(full, namesIn(full)), mentionsIn(question, names))
      : undefined;
    if (!leansOnChat(question) || (renames && saysMore && !carriesOn)) {
      [full, carried, queries] = [question, "", [question]];
    } else if (renamed && !saysMore) {
      full = renamed;
      queries = carried ? [`${full} ${carried}`] : [full];
    } else {
      full = renamed ?? full;
      const joined = [full, carried, question].filter(Boolean).join(" ");
      queries = substanceOf(question).length ? [question, joined] : [joined];
      if (carriesOn && substanceOf(question).length) carried = question;
    }
  }
  return queries;
}

export const withoutNames = (question: string, names: string[]): string =>
  names.reduce((text, name) => text.replace(new RegExp(`${name}年?`), " "), question);

/** The question with the new name in place of its own, if just one of those is of the same kind. */
function withName(question: string, own: Mention[], [name, ...others]: Mention[]): string | undefined {
  const kindOf = ({ text }: Mention) =>
    /^\d/.test(text) ? "year" : MONTHS.includes(text.toLowerCase()) ? "month" : "other";
  const [old, ...rivals] = own.filter(
    (each) =>
      kindOf(each) === kindOf(name!) && (!name!.preposition || name!.preposition === each.preposition),
  );
  if (!old || rivals.length || others.length) return undefined;
  return question.slice(0, old.index) + name!.text + question.slice(old.index + old.text.length);
}

/** Names are letters, digits and hyphens, so none means anything to a pattern. */
function mentionsIn(question: string, names: string[]): Mention[] {
  if (!names.length) return [];
  const name = `(?:${names.toSorted((a, b) => b.length - a.length).join("|")})`;
  return Array.from(question.matchAll(new RegExp(`${name}(?:,? ?${name})*`, "g")), ({ 0: text, index }) => ({
    text,
    index,
    preposition: PREPOSITION.exec(question.slice(0, index))?.[0].toLowerCase(),
  }));
}
