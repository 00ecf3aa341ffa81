import { LecternError } from "../base/errors.js";
import type { ChatModel } from "../inference/chat/chat-model.js";
import { stepsOf } from "../traces/recorder.js";
import type { Trace } from "../traces/trace.js";
import { isRewrite } from "./question/rewrite.js";

/** A model that says again what a trace's model said, errors included, whatever it is asked. */
export function recordedModel(trace: Trace): ChatModel | undefined {
  if (!trace.model) return undefined;
  const steps = stepsOf(trace, "model").filter(({ purpose }) => purpose !== "fold-history");
  return {
    info: trace.model,
    // eslint-disable-next-line @typescript-eslint/require-await -- the interface is a stream's
    async *chat(request) {
      // Whether a follow-up is rewritten depends on what the library holds today.
      const wasRewritten = steps[0]?.purpose === "rewrite";
      while (steps[0]?.purpose === "rewrite" && !isRewrite(request)) steps.shift();
      const step = wasRewritten || !isRewrite(request) ? steps.shift() : undefined;
      if (!step) throw new LecternError("unavailable", "The trace has no more recorded output.");
      const { output, error, end = "stop", promptTokens = 0, outputTokens = 0 } = step;
      yield output;
      if (error) throw new LecternError("unavailable", error);
      yield { end, usage: { promptTokens, outputTokens } };
    },
  };
}
