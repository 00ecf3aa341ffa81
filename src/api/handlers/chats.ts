import * as z from "zod";
import type { ChatSummary } from "../../agent/answer.js";
import { chatAsMarkdown } from "../../agent/chats/markdown.js";
import { canonicalPath } from "../../base/paths.js";
import type { Core } from "../core.js";
import { handler } from "../handler.js";
import { clearQuotations, quotationsOf } from "../quotations.js";

const chat = z.object({ chatId: z.string() });
const memory = z.object({ id: z.int() });
const text = z.string().trim().min(1, "it cannot be empty").max(500);
const paths = z.object({ paths: z.array(z.string().min(1).transform(canonicalPath)).min(1) });

function changed<Result>({ events }: Core, result: Result): Result {
  events.emit("chatsChanged", null);
  return result;
}

export const chatHandlers = {
  /** The latest first. With a query, those whose title, questions or answers hold its words. */
  chats: handler(
    z.object({ query: z.string().trim().optional() }),
    ({ query }, { agent }): (ChatSummary & { excerpt?: string })[] =>
      query ? agent.chats.search(query) : agent.chats.list(),
  ),
  chat: handler(chat, ({ chatId }, { agent }) => agent.chats.get(chatId)),
  renameChat: handler(chat.extend({ title: text }), ({ chatId, title }, core) =>
    changed(core, core.agent.chats.rename(chatId, title)),
  ),
  /** Its traces go with it. */
  deleteChat: handler(chat, ({ chatId }, core) => {
    core.agent.chats.delete(chatId);
    return changed(core, null);
  }),
  exportChat: handler(chat, ({ chatId }, { agent }) => {
    const chat = agent.chats.get(chatId);
    return { title: chat.title, markdown: chatAsMarkdown(chat) };
  }),

  /** The chats and research that quote these files or folders, and how many traces do. For an offer made on removing them. */
  quotationsOf: handler(paths, ({ paths }, core) => quotationsOf(core, paths)),
  /** Erases their words from chats, research and traces, beyond recovery. */
  clearQuotations: handler(paths, ({ paths }, core) => changed(core, clearQuotations(core, paths))),

  /** The `memory` setting turns them off. */
  memories: handler(z.object({}), (_, { agent }) => agent.memories.all()),
  /** Without an id, adds one. */
  saveMemory: handler(memory.partial().extend({ text }), ({ id, text }, core) => {
    const { memories } = core.agent;
    return changed(core, id === undefined ? memories.add(text) : memories.edit(id, text));
  }),
  deleteMemory: handler(memory, ({ id }, core) => {
    core.agent.memories.delete(id);
    return changed(core, null);
  }),
};
