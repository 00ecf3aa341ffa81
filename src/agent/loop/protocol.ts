import type { ChatMessage, ChatRequest, ToolCall } from "../../inference/chat/chat-model.js";
import type { Toolbox } from "./tool.js";

export interface Exchange {
  call: ToolCall;
  observation: string;
}

/** How tools are offered to a model, and how their calls and results stand in its prompt. */
export interface Protocol {
  /** The prompt's start, which is the same to the byte for every question. */
  offer(system: string, toolbox: Toolbox): Pick<ChatRequest, "messages" | "tools" | "stop">;
  messagesOf(exchange: Exchange): ChatMessage[];
}

const nativeProtocol: Protocol = {
  offer: (system, { specs }) => ({
    messages: [{ role: "system", content: system }],
    tools: specs.length ? specs : undefined,
  }),
  messagesOf: ({ call, observation }) => [
    { role: "assistant", content: "", calls: [call] },
    { role: "tool", content: observation, call },
  ],
};

const textProtocol: Protocol = {
  offer(system, { names, signatures }) {
    const usage = `Only if you need more, write <tool_call>{"name":…,"arguments":{…}}</tool_call> with one of:`;
    if (!names.length) return { messages: [{ role: "system", content: system }] };
    return {
      messages: [{ role: "system", content: `${usage}\n${signatures}\n\n${system}` }],
      stop: ["\nObservation:"],
    };
  },
  messagesOf: ({ call: { id, ...call }, observation }) => [
    { role: "assistant", content: `<tool_call>${JSON.stringify(call)}</tool_call>` },
    { role: "user", content: `Observation:\n${observation}` },
  ],
};

export const protocolFor = (nativeCalls: boolean): Protocol => (nativeCalls ? nativeProtocol : textProtocol);
