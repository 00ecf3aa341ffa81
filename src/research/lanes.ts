import type { ChatModel } from "../inference/chat/chat-model.js";
import type { Settings } from "../settings/settings.js";

const HOSTED_LANES = 4;

/**
 * How many sections to research at once. No server says what it allows. One that takes a request at a time gains
 * nothing from more: they wait until they time out, and each makes it forget the prompt of the last.
 */
export function lanesFor({ parallelSections }: Settings, model?: ChatModel): number {
  if (parallelSections) return parallelSections;
  if (!model) return 1;
  const { remote, bytes, name } = model.info;
  // A model that has a size is one that an Ollama runs itself, wherever that is.
  if (remote && !bytes) return HOSTED_LANES;
  const declared = name.startsWith("openai:") ? 1 : Number(process.env.OLLAMA_NUM_PARALLEL);
  return Number.isInteger(declared) && declared > 0 ? declared : 1;
}
