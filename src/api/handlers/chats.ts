import { z } from "zod";
import type { Chat, ChatSummary, Memory } from "../../agent/answer.js";
import { handler } from "../handler.js";
import { pending } from "./pending.js";

const chat = z.object({ chatId: z.string() });
const memory = z.object({ id: z.int() });
const text = z.string().trim().min(1, "it cannot be empty");
const paths = z.object({ paths: z.array(z.string().min(1)).min(1) });

export const chatHandlers = {
  /** The latest first. With a query, those whose title, questions or answers hold its words. */
  chats: handler(z.object({ query: z.string().optional() }), pending<(ChatSummary & { excerpt?: string })[]>),
  chat: handler(chat, pending<Chat>),
  renameChat: handler(chat.extend({ title: text }), pending<ChatSummary>),
  /** Its traces go with it. */
  deleteChat: handler(chat, pending<null>),
  exportChat: handler(chat, pending<{ title: string; markdown: string }>),

  /** The chats that quote these files or folders, and how many traces do. For an offer made on removing them. */
  quotationsOf: handler(paths, pending<{ chats: ChatSummary[]; traces: number }>),
  /** Erases their words from chats and traces, beyond recovery. */
  clearQuotations: handler(paths, pending<{ chats: ChatSummary[]; traces: number }>),

  /** The `memory` setting turns them off. */
  memories: handler(z.object({}), pending<Memory[]>),
  /** Without an id, adds one. */
  saveMemory: handler(memory.partial().extend({ text }), pending<Memory>),
  deleteMemory: handler(memory, pending<null>),
};
