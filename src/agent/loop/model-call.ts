import { messageOf } from "../../base/errors.js";
import { estimateTokens } from "../../base/text/tokens.js";
import type { ChatModel, ChatRequest } from "../../inference/chat/chat-model.js";
import type { Settings } from "../../settings/settings.js";
import type { Recorder } from "../../traces/recorder.js";
import type { ModelStep, Purpose } from "../../traces/trace.js";
import type { AnswerEvent } from "../answer.js";
import { tokensOf } from "./budget.js";
import { type Output, paragraphs, readOutput } from "./output.js";
import { beforeRepetition } from "./repetition.js";

/** What every part of one piece of work shares. */
export interface Run {
  settings: Settings;
  recorder: Recorder;
  signal: AbortSignal;
  emit: (event: AnswerEvent) => void;
}

export interface ModelRun extends Run {
  model: ChatModel;
}

export interface ModelCall extends Omit<ChatRequest, "temperature" | "topP" | "think"> {
  purpose: Purpose;
  think?: boolean;
  /** The tools whose calls are looked for in the text. */
  toolNames?: string[];
  /** Gets the whole prose so far, each time it changes. */
  onProse?: (prose: string) => void;
}

/** A trace keeps a picture once, with the question or the tool's step, and not with every request. */
const recorded = (request: ChatRequest): ChatRequest => ({
  ...request,
  messages: request.messages.map(({ pictures, ...message }) => ({
    ...message,
    ...(pictures && { pictures: pictures.map(({ name }) => ({ name, jpeg: "" })) }),
  })),
});

/** One request to the model: streamed, taken apart, and recorded however it ends. */
export async function callModel(
  { model, settings, recorder, signal, emit }: ModelRun,
  { purpose, think = false, toolNames = [], onProse, ...asked }: ModelCall,
): Promise<Output & Pick<ModelStep, "end">> {
  signal.throwIfAborted();
  const request = { ...asked, think, temperature: settings.temperature, topP: settings.topP };
  const output: ModelStep["output"] = { text: "", thinking: "", calls: [] };
  const step: ModelStep = { kind: "model", purpose, request: recorded(request), output, thoughts: "" };
  const at = recorder.elapsed;
  let [shownProse, shownThoughts] = ["", ""];
  let isGoingRound = false;

  const read = (final: boolean): Output => {
    const written = readOutput(output.text, toolNames, final);
    const calls = output.calls.length ? output.calls : written.calls;
    // What a model says before a call is its reason for the call.
    const isAside = calls.length > 0 || written.broken;
    const once = isAside || asked.schema ? undefined : beforeRepetition(written.prose);
    isGoingRound = once !== undefined;
    const prose = isAside ? "" : (once ?? written.prose);
    step.thoughts = paragraphs([output.thinking, written.thoughts, isAside ? written.prose : ""]);
    if (step.thoughts.length > shownThoughts.length) {
      emit({ type: "thought", text: step.thoughts.slice(shownThoughts.length) });
      shownThoughts = step.thoughts;
    }
    if (prose !== shownProse) onProse?.((shownProse = prose));
    return { thoughts: step.thoughts, prose, calls, broken: written.broken && !calls.length };
  };

  try {
    for await (const { text = "", thinking = "", calls = [], usage, end } of model.chat(request, signal)) {
      output.text += text;
      output.thinking += thinking;
      output.calls.push(...calls);
      Object.assign(step, usage, end && { end });
      const raw = thinking + text + calls.map((call) => JSON.stringify(call)).join("\n");
      if (!raw) continue;
      step.firstChunkMs ??= recorder.elapsed - at;
      emit({ type: "raw", text: raw });
      if (!end) read(false);
      if (isGoingRound) break;
    }
    step.promptTokens ??= tokensOf(request.messages);
    step.outputTokens ??= estimateTokens(output.thinking + output.text);
    return { ...read(true), end: step.end };
  } catch (error) {
    step.error = messageOf(error);
    throw error;
  } finally {
    recorder.add(step, at);
    if (isGoingRound) recorder.decide("cut-short", "The model was repeating itself.");
  }
}
