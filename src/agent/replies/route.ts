import type { Memories } from "../memory/memories.js";
import { statementsIn } from "../memory/statements.js";
import { intentOf } from "../question/intent.js";
import { fromCatalogue } from "./catalogue.js";
import { converse } from "./conversation.js";
import { fromDocuments } from "./from-documents.js";
import { asMarkdown, phrasesFor } from "./phrases.js";
import { type Asking, type Reply, uncited } from "./reply.js";
import { filesToSummarise, summarise } from "./summary.js";

const MEMORIES_IN_CONVERSATION = 8;

/** Picks the way to reply. It costs no model call. */
export async function route(asking: Asking, memories: Memories): Promise<Reply> {
  const { input, settings, recorder } = asking;
  const phrases = phrasesFor(input.question);
  const { statements, saysMore } = statementsIn(input.question);
  if (settings.memory && statements.length && !saysMore) return uncited("conversation", phrases.remembered);

  const intent = input.pictures ? undefined : intentOf(input.question, input.history.length > 0);
  const listing = intent?.kind === "catalogue" && fromCatalogue(asking, intent);
  if (listing) {
    recorder.decide("catalogue", "The question is about which files there are.");
    return listing;
  }
  if (intent?.kind === "summary") {
    const files = filesToSummarise(asking, intent.subject);
    if (files.length) {
      recorder.decide("summarise", `All of ${files.map(({ name }) => name).join(", ")} is read.`);
      return summarise(asking, files);
    }
    if (!intent.subject) return uncited("conversation", phrases.whichDocument);
  }

  const at = recorder.elapsed;
  const noteRecalled = (recalled: string[]) =>
    recalled.length && recorder.add({ kind: "memory", recalled, kept: [] }, at);
  if (!intent || intent.kind === "catalogue" || intent.kind === "summary") {
    const recalled = settings.memory ? await memories.recall(input.question) : { preferences: [], facts: [] };
    noteRecalled([...recalled.preferences, ...recalled.facts]);
    return fromDocuments(asking, recalled, intent?.kind === "summary" ? intent.subject : undefined);
  }

  const known = (settings.memory ? memories.all() : [])
    .slice(0, MEMORIES_IN_CONVERSATION)
    .map(({ text }) => text);
  noteRecalled(known);
  recorder.decide("converse", "The message is a greeting, or about the chat or the user.");
  const list = (lead: string, items: string[]) =>
    items.length ? `${lead}\n\n${items.map((item) => `- ${asMarkdown(item)}`).join("\n")}` : phrases.greeting;
  const withoutModel = {
    greeting: phrases.greeting,
    "about-chat": list(
      phrases.askedSoFar,
      input.history.map(({ question }) => question),
    ),
    "about-user": list(phrases.toldSoFar, known),
  };
  return converse(asking, known, withoutModel[intent.kind]);
}
