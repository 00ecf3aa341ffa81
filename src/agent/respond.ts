import { type Failure, toFailure } from "../base/errors.js";
import type { ChatModel } from "../inference/chat/chat-model.js";
import type { Searcher } from "../search/searcher.js";
import type { Store } from "../store/store.js";
import { stepsOf } from "../traces/recorder.js";
import type { Trace, TraceInput } from "../traces/trace.js";
import type { Ending, Turn } from "./answer.js";
import type { Run } from "./loop/model-call.js";
import { paragraphs } from "./loop/output.js";
import type { Memories } from "./memory/memories.js";
import { statementsIn } from "./memory/statements.js";
import { intentOf } from "./question/intent.js";
import { type NamedFile, Reading } from "./reading.js";
import { fromCatalogue } from "./replies/catalogue.js";
import { converse } from "./replies/conversation.js";
import { fromDocuments } from "./replies/from-documents.js";
import { asMarkdown, phrasesFor } from "./replies/phrases.js";
import { type Asking, type Reply, uncited } from "./replies/reply.js";
import { summarise } from "./replies/summary.js";

const NEAREST_PASSAGES = 3;
const MEMORIES_IN_CONVERSATION = 8;

export interface Library {
  store: Store;
  searcher: Searcher;
  memories: Memories;
}

/** A turn and its trace, before they are given a place in a chat. */
export interface Response {
  turn: Omit<Turn, "id" | "chatId" | "traceId">;
  trace: Omit<Trace, "id">;
}

/** Answers one question, and stores nothing. A stop or a server's failure gives what there was by then. */
export async function respond(
  library: Library,
  run: Run & { model?: ChatModel },
  input: TraceInput,
): Promise<Response> {
  const { recorder, model, emit } = run;
  const askedAt = Date.now() - recorder.elapsed;
  const reading = new Reading(library, run, input.scope);
  let firstTokenMs: number | null = null;
  let latest: (final: boolean) => Reply = () => uncited("answer", "");
  const show = ({ answer, sentences, citations }: Reply) => {
    firstTokenMs = answer ? (firstTokenMs ?? recorder.elapsed) : null;
    emit({ type: "draft", answer, sentences, citations });
  };

  let reply: Reply;
  let ending: Ending;
  let failure: Failure | undefined;
  try {
    reply = await route({ ...run, input, reading, draft: (write) => show((latest = write)(false)) }, library);
    ending = reply.limit ? "limit" : "done";
  } catch (error) {
    if (!run.signal.aborted) failure = toFailure(error);
    // A fault in the question is the caller's to mend, and makes no turn.
    if (failure?.code === "invalid" || failure?.code === "not-found") throw error;
    reply = latest(true);
    ending = failure ? "failed" : "stopped";
  }
  show(reply);

  const { limit, ...said } = reply;
  const calls = stepsOf(recorder, "model");
  const sum = (field: "promptTokens" | "outputTokens") =>
    calls.reduce((total, step) => total + (step[field] ?? 0), 0);
  const found = said.kind !== "refusal" && said.answer !== "";
  const ms = recorder.elapsed;
  return {
    turn: {
      ...said,
      question: input.question,
      scope: input.scope,
      askedAt,
      found,
      nearest:
        said.kind === "refusal" ? (reading.searches[0]?.passages.slice(0, NEAREST_PASSAGES) ?? []) : [],
      thoughts: paragraphs(calls.map(({ thoughts }) => thoughts)),
      model: model?.info.name ?? null,
      ending,
      failure,
      notices: [
        ...new Set([...reading.searches.flatMap(({ notices }) => notices), ...(limit ? [limit] : [])]),
      ],
      promptTokens: sum("promptTokens"),
      outputTokens: sum("outputTokens"),
      firstTokenMs,
      ms,
    },
    trace: {
      ...input,
      createdAt: askedAt,
      model: model?.info ?? null,
      steps: recorder.steps,
      answer: said.answer,
      found,
      cited: said.citations.map(({ path, page, quote }) => ({ path, page, quote })),
      files: [...reading.evidence.files],
      ms,
    },
  };
}

/** Picks the way to reply. It costs no model call. */
async function route(asking: Asking, { memories }: Library): Promise<Reply> {
  const { input, settings, recorder } = asking;
  const phrases = phrasesFor(input.question);
  const { statements, saysMore } = statementsIn(input.question);
  if (settings.memory && statements.length && !saysMore) return uncited("conversation", phrases.remembered);

  const intent = intentOf(input.question);
  if (intent?.kind === "catalogue") {
    recorder.decide("catalogue", "The question is about which files there are.");
    return fromCatalogue(asking, intent.noun);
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
  if (!isConversation) return fromDocuments(asking, recalled);

  recorder.decide("converse", "The message is a greeting, or about the chat itself.");
  const asked =
    intent.kind === "about-chat" ? input.history.map(({ question }) => `- ${asMarkdown(question)}`) : [];
  return converse(
    asking,
    texts,
    asked.length ? `${phrases.askedSoFar}\n\n${asked.join("\n")}` : phrases.greeting,
  );
}

/** The file that is named. For "this": the one that the chat last cited, else all that the chat is limited to. */
function filesToSummarise({ input: { focus, scope }, reading }: Asking, subject: string): NamedFile[] {
  if (subject) {
    const named = reading.filesCalled(subject);
    return named.length ? named : reading.filesCalled(subject.replace(/^the (file |document )?/i, ""));
  }
  const files = reading.files();
  const focused = files.filter(({ path }) => path === focus);
  if (focused.length) return focused;
  return files.length === 1 || [scope.in ?? []].flat().length ? files : [];
}
