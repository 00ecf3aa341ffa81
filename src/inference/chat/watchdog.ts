import { LecternError, messageOf } from "../../base/errors.js";
import type { ChatChunk, ChatModel } from "./chat-model.js";
import { ranOutOfMemory } from "./faults.js";

/** Loading a model and reading a prompt take far longer than any pause between words. */
const PAUSE_SHARE = 1 / 4;

/** Gives every server's stalls, breaks and errors one form, and ends the request however the reader leaves. */
export function watched(model: ChatModel, server: string, timeoutSeconds: number): ChatModel {
  const failed = (what: string, cure: string) =>
    new LecternError("unavailable", `${model.info.name} at ${server} ${what}. ${cure}`);
  return {
    info: model.info,
    async *chat(request, signal): AsyncIterable<ChatChunk> {
      const ending = new AbortController();
      let seconds = timeoutSeconds;
      let timer = setTimeout(() => ending.abort(), seconds * 1000);
      try {
        for await (const chunk of model.chat(request, AbortSignal.any([signal, ending.signal]))) {
          signal.throwIfAborted();
          if (chunk.text || chunk.thinking) seconds = timeoutSeconds * PAUSE_SHARE;
          clearTimeout(timer);
          timer = setTimeout(() => ending.abort(), seconds * 1000);
          yield chunk;
          if (chunk.end) return;
        }
        throw new Error("the reply broke off");
      } catch (error) {
        signal.throwIfAborted();
        if (ending.signal.aborted)
          throw failed(`sent nothing for ${seconds} s`, "Try again, or raise the modelTimeout setting.");
        throw failed(
          `failed (${messageOf(error)})`,
          ranOutOfMemory(error)
            ? "Memory ran out: close other programs, or try a smaller model."
            : "Check that the server is running, and try again.",
        );
      } finally {
        clearTimeout(timer);
        ending.abort();
      }
    },
  };
}
