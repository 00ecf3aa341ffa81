import { assemble } from "../citations/citer.js";
import type { Span } from "../citations/spans.js";
import { asMarkdown, phrasesFor } from "./phrases.js";
import type { Reply } from "./reply.js";

/** The reply when there is no model: the documents' own sentences, labelled as such. */
export const quotationsOf = (spans: Span[], question: string): Reply => ({
  kind: "quotations",
  ...assemble([
    { text: phrasesFor(question).quotations },
    ...spans.flatMap((span) => [{ text: "\n\n> " }, { text: asMarkdown(span.text), spans: [span] }]),
  ]),
});
