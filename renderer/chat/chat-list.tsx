import { Loader, Menu, TextInput } from "@mantine/core";
import { t } from "i18next";
import { Download, Ellipsis, FileUp, Pencil, ShieldQuestion, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import type { ChatSummary } from "#core/agent/answer.js";
import { openChat, setUi, useUi } from "../app/state.js";
import { askText, confirm } from "../common/dialogs.js";
import { saveFile } from "../common/files.js";
import { IconButton } from "../common/icon-button.js";
import { useQueryField } from "../common/query-field.js";
import { VirtualList } from "../common/virtual-list.js";
import { act, useCall } from "../core/client.js";
import { importTrace } from "../traces/trace-actions.js";
import { useRunningChats, useWaitingCall } from "./runs.js";

export async function exportChat(chatId: string): Promise<void> {
  const exported = await act("exportChat", { chatId });
  if (exported) saveFile(`${exported.title}.md`, exported.markdown);
}

async function rename({ id, title: value }: ChatSummary): Promise<void> {
  const title = await askText({
    title: t("chat.rename"),
    label: t("chat.name"),
    action: t("common.save"),
    value,
  });
  if (title) await act("renameChat", { chatId: id, title });
}

async function remove({ id, title }: ChatSummary): Promise<void> {
  const question = {
    title: t("chat.deleteTitle"),
    message: t("chat.deleteMessage", { title }),
    action: t("common.delete"),
  };
  if (!(await confirm({ ...question, danger: true }))) return;
  if (useUi.getState().chatId === id) setUi({ chatId: null, scope: null });
  await act("deleteChat", { chatId: id });
}

export function ChatList() {
  const { query, field } = useQueryField();
  const chats = useCall("chats", query ? { query } : {}, { steady: true }).data;
  // A chat is stored only with its first answer, which a slow model can take minutes over.
  const beginning = useRunningChats().filter(
    ({ chatId }) => chatId && !query && !chats?.some(({ id }) => id === chatId),
  );
  const currentId = useUi((ui) => ui.view === "chat" && ui.chatId);
  return (
    <section className="chat-list" aria-label={t("chat.chats")}>
      <div className="row">
        <h2 className="faint grow">{t("chat.chats")}</h2>
        <IconButton icon={FileUp} label={t("trace.import")} onClick={() => void importTrace()} />
      </div>
      {(field.value || !!chats?.length) && (
        <TextInput
          type="search"
          size="xs"
          aria-label={t("chat.find")}
          placeholder={t("chat.find")}
          {...field}
        />
      )}
      {beginning.map(({ chatId, question }) => (
        <button
          key={chatId}
          className="nav-item"
          aria-current={chatId === currentId && "page"}
          onClick={() => openChat(chatId)}
        >
          <span className="clip grow">{question}</span>
          <WaitingMark chatId={chatId} otherwise={<Loader size={12} />} />
        </button>
      ))}
      {chats?.length === 0 && !beginning.length && (
        <p className="faint">{t(query ? "chat.noneFound" : "chat.none")}</p>
      )}
      {!!chats?.length && (
        <VirtualList label={t("chat.chats")} count={chats.length} itemHeight={34}>
          {(index) => (
            <ChatItem
              key={chats[index]!.id}
              chat={chats[index]!}
              isCurrent={chats[index]!.id === currentId}
            />
          )}
        </VirtualList>
      )}
    </section>
  );
}

/** A call waits for the user, who may be looking at something else. */
function WaitingMark({ chatId, otherwise }: { chatId: string | null; otherwise?: ReactNode }) {
  const tool = useWaitingCall(chatId)?.tool;
  if (!tool) return otherwise;
  return (
    <ShieldQuestion size={16} color="var(--warning)" role="img" aria-label={t("approval.title", { tool })} />
  );
}

function ChatItem({ chat, isCurrent }: { chat: ChatSummary & { excerpt?: string }; isCurrent: boolean }) {
  return (
    <div className="chat-item">
      <button className="nav-item" aria-current={isCurrent && "page"} onClick={() => openChat(chat.id)}>
        <span className="grow">
          <p className="clip">{chat.title}</p>
          {chat.excerpt && <p className="faint clip">{chat.excerpt}</p>}
        </span>
        <WaitingMark chatId={chat.id} />
      </button>
      <Menu>
        <Menu.Target>
          <IconButton icon={Ellipsis} label={t("common.more")} />
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item leftSection={<Pencil size={15} />} onClick={() => void rename(chat)}>
            {t("chat.rename")}
          </Menu.Item>
          <Menu.Item leftSection={<Download size={15} />} onClick={() => void exportChat(chat.id)}>
            {t("chat.export")}
          </Menu.Item>
          <Menu.Item leftSection={<Trash2 size={15} />} onClick={() => void remove(chat)}>
            {t("common.delete")}
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
    </div>
  );
}
