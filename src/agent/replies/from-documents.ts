import { splitSentences } from "../../base/text/sentences.js";
import { Citer } from "../citations/citer.js";
import { libraryTools } from "../library-tools.js";
import { runLoop } from "../loop/loop.js";
import type { Recalled } from "../memory/memories.js";
import { adviceFor, CONVERSATION_SYSTEM, openingOf, systemFor } from "../prompt.js";
import { isRefusal, mayRefuse } from "../question/refusal.js";
import { withFewRows } from "../tools/code/sheets-note.js";
import { converse } from "./conversation.js";
import { searchFirst } from "./first-search.js";
import { asMarkdown, phrasesFor } from "./phrases.js";
import { quotationsOf, sentencesToQuote } from "./quotations.js";
import { type Asking, type Reply, uncited } from "./reply.js";

const ABOUT_SELF = /\b(my|am i|do i|did i)\b|我/i;

/**
 * Searches, then lets the model answer or search further, and ties what it says to the evidence.
 * `topic` is searched in place of a message that only says what to do with it.
 */
export async function fromDocuments(
  asking: Asking,
  { preferences, facts }: Recalled,
  topic?: string,
): Promise<Reply> {
  const { input, model, reading, recorder, draft } = asking;
  const { question } = input;
  const tools = libraryTools(reading);
  const memories = [...preferences, ...facts];

  const { queries, passages } = await searchFirst(asking, tools, topic);

  const refuse = (reason: string) => {
    recorder.decide("refuse", reason);
    const { notFound, noDocuments } = phrasesFor(question);
    return uncited("refusal", passages.length || reading.files().length ? notFound : noDocuments);
  };
  const extras = model && (await asking.extras.choose(asking, model, [question, ...queries].join("\n")));
  const { pictures } = input;
  // Passages on another subject would only distract from a picture.
  const isPictureAlone = pictures !== undefined && !reading.onTopic;
  reading.onTopic ||= isPictureAlone;
  const hasExtraTools = Boolean(extras?.extraTools.length);
  if (!reading.onTopic) {
    if (facts.length && ABOUT_SELF.test(question))
      return converse(asking, memories, facts.map((fact) => `> ${asMarkdown(fact)}`).join("\n\n"));
    // A model with tools of its own may find it in other words, or in another language. Others would make it up.
    // And a question put to one file is often about the file itself ("who signed it?"), in words that it lacks.
    if (!model?.info.tools && !hasExtraTools && !(reading.isOneFile && passages.length))
      return refuse("The search found nothing on the question's subject.");
  }
  const quote = () => quotationsOf(sentencesToQuote(asking, queries), question);
  if (!model) return quote();

  const citer = new Citer(reading.evidence, [question, ...queries].join("\n"));
  const reply = (written: string, final: boolean): Reply => {
    const cited = citer.cite(written, final);
    if (isPictureAlone && !cited.citations.length) return uncited("answer", cited.answer);
    // After something that the documents do say, or a figure, it only tells what else they do not.
    const answersFrom = cited.sentences.find(({ supported, text }) => supported || /\d/.test(text))?.start;
    if (!cited.citations.length && answersFrom === undefined && mayRefuse(cited.answer))
      return uncited("refusal", cited.answer);
    const refuses = splitSentences(cited.answer.slice(0, answersFrom)).some(isRefusal);
    return { kind: refuses ? "refusal" : "answer", ...cited };
  };
  const sent = extras?.firstCall ? withFewRows(passages) : passages;
  const advice = hasExtraTools || pictures ? "" : adviceFor(model.info);
  const { answer, limit } = await runLoop(
    { ...asking, model },
    {
      system: isPictureAlone ? CONVERSATION_SYSTEM : systemFor(model.info),
      tools,
      ...extras,
      pictures,
      think: input.think,
      opening: (room) =>
        openingOf({ ...input, passages: isPictureAlone ? undefined : sent, memories, advice }, room),
      onAnswer: (written) =>
        (reading.onTopic || reading.isOneFile) && draft((final) => reply(written, final)),
    },
  );
  const answered = reply(answer, true);
  const matched = answered.sentences.filter(({ supported }) => supported).length;
  const isMatched = matched > 0 && (reading.isOneFile || matched * 2 >= answered.sentences.length);
  if (!reading.onTopic && !isMatched) return refuse("No search found anything on the question's subject.");
  const isEcho = answered.answer.replace(/\s*\[\d+\]/g, "") === question;
  return answered.answer && !isEcho
    ? { ...answered, limit }
    : { ...quote(), limit: "The model gave no answer." };
}
