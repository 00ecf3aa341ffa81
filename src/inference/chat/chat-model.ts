export interface ToolCall {
  /** The server's, where it gave one. */
  id?: string;
  name: string;
  /** As the model wrote them: not yet checked. */
  arguments: unknown;
}

export interface Picture {
  /** Its file, and its page where it is one. */
  name: string;
  /** In base64. A trace keeps it once, and leaves it empty in each request. */
  jpeg: string;
}

export interface ChatMessage {
  role: "system" | "user" | "assistant" | "tool";
  content: string;
  /** An assistant's native calls. */
  calls?: ToolCall[];
  /** The call that a tool's message answers. */
  call?: ToolCall;
  /** A user's, for a model with vision. */
  pictures?: Picture[];
}

export interface ToolSpec {
  name: string;
  description: string;
  /** A JSON schema. */
  parameters: Record<string, unknown>;
}

/** Everything that a server is sent for one reply. */
export interface ChatRequest {
  messages: ChatMessage[];
  /** Only for a model with native tool calls. */
  tools?: ToolSpec[];
  /** A JSON schema that the reply must follow. */
  schema?: Record<string, unknown>;
  stop?: string[];
  think: boolean;
  temperature: number;
  topP: number;
  maxTokens: number;
}

export interface Usage {
  promptTokens: number;
  outputTokens: number;
}

/** A piece of a reply. The last one has `end`. */
export interface ChatChunk {
  text?: string;
  thinking?: string;
  calls?: ToolCall[];
  usage?: Usage;
  end?: "stop" | "length";
}

export interface ModelInfo {
  /** As in the `chatModel` setting: Ollama's name, or "openai:NAME". */
  name: string;
  /** Native tool calls. */
  tools: boolean;
  /** Thinks natively. The Think switch starts on for such a model, and off for others. */
  thinking: boolean;
  vision: boolean;
  /** The window that is used, which may be less than the model's own. */
  contextTokens: number;
  bytes?: number;
  parameters?: number;
  /** Where prompts go, if that is not this machine. Such a model is used only by choice, and with consent. */
  remote?: string;
}

/** A model this small gives a question back when asked to rewrite it, and wanders off in a long reply. */
export const isTiny = ({ parameters = Infinity }: ModelInfo): boolean => parameters < 500e6;

export interface ChatModel {
  info: ModelInfo;
  /** Throws if the server fails, stalls or breaks off. What it yielded before stays valid. */
  chat(request: ChatRequest, signal: AbortSignal): AsyncIterable<ChatChunk>;
}

/** `stopped`: installed, and it could not be started. */
export type OllamaState = "running" | "stopped" | "missing";

export interface ChatModelList {
  ollama: OllamaState;
  models: ModelInfo[];
  /** The name of the one that would answer now. With null, answers are quotations. */
  current: string | null;
  /** Why there is none or why some are not listed, and the cure. */
  notices: string[];
}

export interface SuggestedModel {
  name: string;
  /** Of the download. */
  bytes: number;
  /** Whether it would run in the memory that is free now. */
  fits: boolean;
}

/** A server off this machine that the settings would send documents to. */
export interface RemoteServer {
  origin: string;
  agreed: boolean;
}
