import type { OpenAI } from "openai";
import type { ChatChunk, ChatMessage, ChatModel, ChatRequest, ModelInfo } from "../chat/chat-model.js";
import { rejectedPictures, rejectedTools } from "../chat/faults.js";
import { connect, OPENAI_PREFIX, openaiRemote } from "./client.js";

type Body = OpenAI.ChatCompletionCreateParamsStreaming;
type Delta = OpenAI.ChatCompletionChunk.Choice.Delta & { reasoning_content?: string; reasoning?: string };

/** These servers do not say what a model can do, so it is learnt from their first reply. */
const learnt = new Map<string, Partial<ModelInfo>>();

export const openaiModelInfo = (url: string, name: string): ModelInfo => ({
  name,
  tools: true,
  thinking: false,
  vision: true,
  contextTokens: Infinity,
  remote: openaiRemote(url, name),
  ...learnt.get(url + name),
});

export async function openaiChatModels(url: string, signal: AbortSignal): Promise<ModelInfo[]> {
  const { client, withoutKey } = await connect(url);
  try {
    const { data } = await client.models.list({ signal });
    return data.map(({ id }) => openaiModelInfo(url, OPENAI_PREFIX + id));
  } catch (error) {
    throw withoutKey(error);
  }
}

const toMessage = ({ role, content, calls, call, pictures }: ChatMessage) =>
  ({
    role,
    content: pictures?.length
      ? [
          { type: "text", text: content },
          ...pictures.map(({ jpeg }) => ({
            type: "image_url",
            image_url: { url: `data:image/jpeg;base64,${jpeg}` },
          })),
        ]
      : content,
    tool_call_id: call?.id,
    tool_calls: calls?.map(({ id, name, arguments: given }) => ({
      id,
      type: "function",
      function: { name, arguments: JSON.stringify(given) },
    })),
  }) as OpenAI.ChatCompletionMessageParam;

const toBody = (name: string, request: ChatRequest): Body => ({
  model: name.slice(OPENAI_PREFIX.length),
  messages: request.messages.map(toMessage),
  tools: request.tools?.map((tool) => ({ type: "function", function: tool })),
  response_format: request.schema && {
    type: "json_schema",
    json_schema: { name: "reply", schema: request.schema },
  },
  stop: request.stop,
  temperature: request.temperature,
  top_p: request.topP,
  max_tokens: request.maxTokens,
  stream: true,
  stream_options: { include_usage: true },
});

/** Hosted reasoning models refuse some settings by name, and are then asked without them. */
async function open(client: OpenAI, body: Body, signal: AbortSignal) {
  for (;;)
    try {
      return await client.chat.completions.create(body, { signal });
    } catch (error) {
      const refused = (["max_tokens", "temperature", "top_p", "stop"] as const).find(
        (name) => name === (error as { param?: string }).param && body[name] !== undefined,
      );
      if (!refused) throw error;
      if (refused === "max_tokens") body.max_completion_tokens = body.max_tokens;
      delete body[refused];
    }
}

export const openaiChat = (url: string, info: ModelInfo): ChatModel => ({
  info,
  async *chat(request, signal) {
    const { client, withoutKey } = await connect(url);
    const learn = (fact: Partial<ModelInfo>) =>
      learnt.set(url + info.name, { ...learnt.get(url + info.name), ...fact });
    const calls = new Map<number, { id?: string; name: string; arguments: string }>();
    const last: ChatChunk = {};
    try {
      for await (const { choices, usage } of await open(client, toBody(info.name, request), signal)) {
        if (usage) last.usage = { promptTokens: usage.prompt_tokens, outputTokens: usage.completion_tokens };
        const { delta = {}, finish_reason } = choices[0] ?? {};
        if (finish_reason) last.end = finish_reason === "length" ? "length" : "stop";
        const { content, reasoning_content, reasoning, tool_calls } = delta as Delta;
        for (const { index, id, function: part } of tool_calls ?? []) {
          const call = calls.get(index) ?? { id, name: "", arguments: "" };
          calls.set(index, call);
          call.name ||= part?.name ?? "";
          call.arguments += part?.arguments ?? "";
        }
        const thinking = reasoning_content || reasoning;
        if (thinking) learn({ thinking: true });
        yield { text: content ?? undefined, thinking };
      }
    } catch (error) {
      if (rejectedTools(error)) learn({ tools: false });
      if (rejectedPictures(error)) learn({ vision: false });
      throw withoutKey(error);
    }
    if (last.end) yield { ...last, calls: [...calls.values()] };
  },
});
