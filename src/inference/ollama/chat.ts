import type { Message, ModelResponse } from "ollama";
import type { ChatMessage, ChatModel, ModelInfo } from "../chat/chat-model.js";
import { cloudOrigin, remoteOrigin } from "../consent.js";
import { ollamaClient, ollamaUrl } from "./client.js";

/** Ollama's five minutes would unload the model while the user reads a document. */
const KEEP_ALIVE = "20m";

/** What is asked about a model is asked once for each digest. Null: it cannot chat. */
const described = new Map<string, ModelInfo | null>();

/** The installed models that can chat, each with its own context length. */
export async function ollamaChatModels(signal: AbortSignal): Promise<ModelInfo[]> {
  const client = await ollamaClient(signal);
  const describe = async (listed: ModelResponse & { remote_host?: string }): Promise<ModelInfo | null> => {
    const name = listed.name.replace(/:latest$/, "");
    const cloud = listed.remote_host ? new URL(listed.remote_host).origin : cloudOrigin(name);
    // Even asking about a cloud model would reach the cloud.
    if (cloud)
      return { name, tools: true, thinking: false, vision: false, contextTokens: Infinity, remote: cloud };
    const { capabilities, model_info } = await client.show({ model: listed.name });
    if (!capabilities.includes("completion")) return null;
    const facts = model_info as unknown as Record<string, string | number>;
    return {
      name,
      tools: capabilities.includes("tools"),
      thinking: capabilities.includes("thinking"),
      vision: capabilities.includes("vision"),
      contextTokens: Number(facts[`${facts["general.architecture"]}.context_length`] ?? Infinity),
      bytes: listed.size,
      parameters: facts["general.parameter_count"] as number | undefined,
      remote: remoteOrigin(ollamaUrl()),
    };
  };
  const models = (await client.list()).models.map(async (listed) => {
    const key = `${ollamaUrl()} ${listed.name} ${listed.digest}`;
    // One damaged model must not hide the others.
    if (!described.has(key))
      await describe(listed).then(
        (info) => described.set(key, info),
        () => {},
      );
    return described.get(key) ?? [];
  });
  return (await Promise.all(models)).flat();
}

const toMessage = ({ role, content, calls, call, pictures }: ChatMessage) =>
  ({
    role,
    content,
    images: pictures?.map(({ jpeg }) => jpeg),
    tool_calls: calls?.map(({ id, ...call }) => ({ id, function: call })),
    tool_name: call?.name,
    tool_call_id: call?.id,
  }) as Message;

export const ollamaChat = (info: ModelInfo): ChatModel => ({
  info,
  async *chat({ messages, tools, schema, stop, think, temperature, topP, maxTokens }, signal) {
    // Without these, Ollama drops the start of an overlong prompt in silence. The client's types lack them.
    const keepWhole = { truncate: false, shift: false };
    const client = await ollamaClient(signal);
    const stream = await client.chat({
      ...keepWhole,
      model: info.name,
      messages: messages.map(toMessage),
      tools: tools?.map((tool) => ({ type: "function", function: tool })),
      format: schema,
      think: think && info.thinking,
      stream: true,
      keep_alive: KEEP_ALIVE,
      options: { num_ctx: info.contextTokens, num_predict: maxTokens, temperature, top_p: topP, stop },
    });
    for await (const { message, done, done_reason, prompt_eval_count = 0, eval_count = 0 } of stream)
      yield {
        text: message.content,
        thinking: message.thinking,
        calls: message.tool_calls?.map((call) => ({
          id: (call as { id?: string }).id,
          name: call.function.name,
          arguments: call.function.arguments,
        })),
        ...(done && {
          end: done_reason === "length" ? "length" : "stop",
          usage: { promptTokens: prompt_eval_count, outputTokens: eval_count },
        }),
      };
  },
});
