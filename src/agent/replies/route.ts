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

  const intent = intentOf(input.question, input.history.length > 0);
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
  const recalled = settings.memory ? await memories.recall(input.question) : { preferences: [], facts: [] };
  const isConversation = intent?.kind === "greeting" || intent?.kind === "about-chat";
  const texts =
    isConversation && settings.memory
      ? memories
          .all()
          .map(({ text }) => text)
          .slice(0, MEMORIES_IN_CONVERSATION)
      : [...recalled.preferences, ...recalled.facts];
  if (texts.length) recorder.add({ kind: "memory", recalled: texts, kept: [] }, at);
  if (!isConversation)
    return fromDocuments(asking, recalled, intent?.kind === "summary" ? intent.subject : undefined);

  recorder.decide("converse", "The message is a greeting, or about the chat itself.");
  const asked =
    intent.kind === "about-chat" ? input.history.map(({ question }) => `- ${asMarkdown(question)}`) : [];
  return converse(
    asking,
    texts,
    asked.length ? `${phrases.askedSoFar}\n\n${asked.join("\n")}` : phrases.greeting,
  );
}
