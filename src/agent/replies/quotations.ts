import type { Candidate, Preference } from "../../search/result.js";
import { assemble } from "../citations/citer.js";
import { closestSentences, distinct } from "../citations/closest.js";
import type { Span } from "../citations/spans.js";
import type { Piece } from "../evidence.js";
import { questionsOf } from "../question/follow-up.js";
import { withoutNames } from "../question/own-words.js";
import { asMarkdown, phrasesFor } from "./phrases.js";
import type { Asking, Reply } from "./reply.js";

const QUOTED_SENTENCES = 3;

/** The reply when there is no model: the documents' own sentences, labelled as such. */
export const quotationsOf = (spans: Span[], question: string): Reply => ({
  kind: "quotations",
  ...assemble([
    { text: phrasesFor(question).quotations },
    ...spans.flatMap((span) => [{ text: "\n\n> " }, { text: asMarkdown(span.text), spans: [span] }]),
  ]),
});

/** The sentences of the evidence that come closest to answering. */
export function sentencesToQuote({ input, reading }: Asking, queries: string[]): Span[] {
  const candidates = reading.searches[0]?.candidates ?? [];
  const leadsBy = (reason: Preference) => candidates[0]?.reasons.includes(reason);
  // A name that picked a document says where to look, and the sentence that answers need not repeat it.
  const own = leadsBy("named-source") ? queries[0]! : input.history.length ? questionsOf(input).at(-1)! : "";
  const closestIn = (pieces: Piece[], most: number) =>
    closestSentences(pieces, queries.join("\n"), most, withoutNames(own, reading.namesIn(own)));
  const { pieces } = reading.evidence;
  const piecesFor = (...reasons: Candidate["reasons"]) => {
    const wanted = candidates.filter((candidate) =>
      reasons.some((reason) => candidate.reasons.includes(reason)),
    );
    return pieces.filter(({ sources }) => wanted.some(({ path }) => path === sources[0]?.passage.path));
  };
  if (leadsBy("named-source")) return closestIn(piecesFor("named-source", "followed"), QUOTED_SENTENCES);
  // Another file's clause may be worded more like the question than that of the file which the chat is about.
  const first = leadsBy("focus") ? closestIn(piecesFor("focus"), 1) : [];
  return distinct([...first, ...closestIn(pieces, QUOTED_SENTENCES)]).slice(0, QUOTED_SENTENCES);
}
