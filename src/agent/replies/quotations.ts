import { assemble } from "../citations/citer.js";
import { closestSentences } from "../citations/closest.js";
import type { Span } from "../citations/spans.js";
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
  const isPicked = candidates[0]?.reasons.includes("named-source");
  const wanted = candidates
    .filter(({ reasons }) => reasons.includes("named-source") || reasons.includes("followed"))
    .map(({ path }) => path);
  const pieces = reading.evidence.pieces.filter(
    ({ sources }) => !isPicked || sources.some(({ passage }) => wanted.includes(passage.path)),
  );
  // A name that picked a document says where to look, and the sentence that answers need not repeat it.
  const own = isPicked ? queries[0]! : input.history.length ? questionsOf(input).at(-1)! : "";
  return closestSentences(
    pieces,
    queries.join("\n"),
    QUOTED_SENTENCES,
    withoutNames(own, reading.namesIn(own)),
  );
}
