import { type Failure, toFailure } from "../base/errors.js";
import type { Host } from "../base/processes/host.js";
import type { ChatModel } from "../inference/chat/chat-model.js";
import { rejectedPictures } from "../inference/chat/faults.js";
import type { Searcher } from "../search/searcher.js";
import type { Store } from "../store/store.js";
import { stepsOf } from "../traces/recorder.js";
import type { Trace, TraceInput } from "../traces/trace.js";
import type { Ending, Turn } from "./answer.js";
import type { Run } from "./loop/model-call.js";
import { paragraphs } from "./loop/output.js";
import type { Memories } from "./memory/memories.js";
import { Reading } from "./reading.js";
import { type Reply, uncited } from "./replies/reply.js";
import { route } from "./replies/route.js";
import { Extras } from "./tools/extras.js";
import type { OutsideTools } from "./tools/outside.js";
import { cannotSee } from "./tools/pictures.js";
import { toolNotices, toolsUsed } from "./tools/report.js";

const NEAREST_PASSAGES = 3;

export interface Library {
  store: Store;
  searcher: Searcher;
  memories: Memories;
  host: Host;
  outside: OutsideTools;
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
  const extras = new Extras(library, library.outside);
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
    reply = await route(
      { ...run, input, reading, extras, draft: (write) => show((latest = write)(false)) },
      library.memories,
    );
    ending = reply.limit ? "limit" : "done";
  } catch (error) {
    if (!run.signal.aborted) failure = toFailure(error);
    if (failure && input.pictures && rejectedPictures(error))
      failure.message = `${cannotSee(model?.info.name)} (${failure.message})`;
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
      tools: toolsUsed(recorder),
      askedAt,
      found,
      nearest:
        said.kind === "refusal" ? (reading.searches[0]?.passages.slice(0, NEAREST_PASSAGES) ?? []) : [],
      thoughts: paragraphs(calls.map(({ thoughts }) => thoughts)),
      model: model?.info.name ?? null,
      ending,
      failure,
      notices: [
        ...new Set([
          ...reading.searches.flatMap(({ notices }) => notices),
          ...extras.notices,
          ...toolNotices({ ...input, steps: recorder.steps }),
          ...(limit ? [limit] : []),
        ]),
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
      ...(extras.outsideTools.length > 0 && { outsideTools: extras.outsideTools }),
      ms,
    },
  };
}
