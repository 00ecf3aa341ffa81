import type {
  ChatMessage,
  ChatRequest,
  Picture,
  ToolCall,
  ToolSpec,
} from "../../inference/chat/chat-model.js";
import type { Toolbox } from "./tool.js";

export interface Exchange {
  call: ToolCall;
  observation: string;
  picture?: Picture;
}

/** How tools are offered to a model, and how their calls and results stand in its prompt. */
export interface Protocol {
  /** The prompt's start, which is the same to the byte for every question. */
  offer(system: string, toolbox: Toolbox): Pick<ChatRequest, "messages" | "tools" | "stop">;
  /** Tools that only this question has. They stand as late in the prompt as they can, to leave its start alone. */
  extend(toolbox: Toolbox): { tools: ToolSpec[]; note: string };
  messagesOf(exchange: Exchange): ChatMessage[];
}

const nativeProtocol: Protocol = {
  offer: (system, { specs }) => ({
    messages: [{ role: "system", content: system }],
    tools: specs.length ? specs : undefined,
  }),
  extend: ({ specs }) => ({ tools: specs, note: "" }),
  messagesOf: ({ call, observation, picture }) => [
    { role: "assistant", content: "", calls: [call] },
    { role: "tool", content: observation, call },
    // Servers take a picture only from the user.
    ...(picture ? [{ role: "user" as const, content: observation, pictures: [picture] }] : []),
  ],
};

const CALL = '<tool_call>{"name":…,"arguments":{…}}</tool_call>';

const textProtocol: Protocol = {
  offer(system, { names, signatures }) {
    const usage = `Only if you need more, write ${CALL} with one of:`;
    if (!names.length) return { messages: [{ role: "system", content: system }] };
    return {
      messages: [{ role: "system", content: `${usage}\n${signatures}\n\n${system}` }],
      stop: ["\nObservation:"],
    };
  },
  extend: ({ signatures }) => ({
    tools: [],
    note: signatures && `You can also write ${CALL} with:\n${signatures}`,
  }),
  messagesOf: ({ call: { id, ...call }, observation, picture }) => [
    { role: "assistant", content: `<tool_call>${JSON.stringify(call)}</tool_call>` },
    { role: "user", content: `Observation:\n${observation}`, ...(picture && { pictures: [picture] }) },
  ],
};

export const protocolFor = (nativeCalls: boolean): Protocol => (nativeCalls ? nativeProtocol : textProtocol);
