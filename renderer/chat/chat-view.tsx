import { Button } from "@mantine/core";
import { t } from "i18next";
import { Download, MessageSquareOff } from "lucide-react";
import { useState } from "react";
import type { Turn } from "#core/agent/answer.js";
import { commands } from "../app/commands.js";
import { Page } from "../app/page.js";
import { useUi } from "../app/state.js";
import { Deferred } from "../common/deferred.js";
import { IconButton } from "../common/icon-button.js";
import { Empty, Loading } from "../common/states.js";
import { useCall } from "../core/client.js";
import { Inspector, InspectorToggle } from "../traces/inspector.js";
import { Ready, Welcome } from "../welcome/welcome.js";
import { exportChat } from "./chat-list.js";
import { Composer } from "./composer.js";
import { type Run, useRun } from "./runs.js";
import { Thread } from "./thread.js";
import { RunView, TurnView } from "./turn.js";
import "./chat.css";

const TURNS_AT_ONCE = 20;

/** The turns that stay while a run is under way. */
function turnsBefore(turns: Turn[], run?: Run): Turn[] {
  const replacedId = run && "turnId" in run.request ? run.request.turnId : undefined;
  const replaced = turns.findIndex(({ id }) => id === replacedId || id === run?.turnId);
  return replaced < 0 ? turns : turns.slice(0, replaced);
}

export function ChatView() {
  const chatId = useUi((ui) => ui.chatId);
  const turnId = useUi((ui) => ui.turnId);
  const showsInspector = useUi((ui) => ui.showsInspector);
  const hasImportedTrace = useUi((ui) => ui.importedTraceId !== null);
  const overview = useCall("overview", {}).data;
  const chat = useCall("chat", chatId ? { chatId } : null);
  const run = useRun(chatId);
  const turns = turnsBefore(chat.data?.turns ?? [], run);
  const inspected = turns.find(({ id }) => id === turnId) ?? (run ? undefined : turns.at(-1));
  const hasBegun = chatId !== null || run !== undefined;
  const canInspect = hasBegun || hasImportedTrace;
  const isFirstRun = !hasBegun && overview?.roots.length === 0;

  function body() {
    if (!hasBegun) return !overview ? <Loading /> : isFirstRun ? <Welcome /> : <Ready />;
    if (chat.error && !run)
      return (
        <Empty icon={MessageSquareOff} title={t("chat.gone")} advice={chat.error.message}>
          <Button size="xs" onClick={commands.newChat.run}>
            {t("nav.newChat")}
          </Button>
        </Empty>
      );
    return (
      <Thread key={chatId} runId={run?.runId}>
        <Turns turns={turns} isLocked={!!run && !run.error} />
        {run && <RunView run={run} />}
      </Thread>
    );
  }

  return (
    <Page
      title={chat.data?.title ?? run?.request.question ?? t(isFirstRun ? "welcome.bar" : "nav.newChat")}
      actions={
        <>
          {chat.data && (
            <IconButton
              icon={Download}
              label={t("chat.export")}
              onClick={() => void exportChat(chat.data.id)}
            />
          )}
          {canInspect && <InspectorToggle />}
        </>
      }
      panel={canInspect && showsInspector && <Inspector turn={inspected} run={inspected ? undefined : run} />}
    >
      <Deferred>{body()}</Deferred>
      {overview && !isFirstRun && (
        <Composer
          chatId={chatId}
          runId={run?.error ? undefined : run?.runId}
          lastScope={turns.at(-1)?.scope.in}
        />
      )}
    </Page>
  );
}

/** A long chat opens at its end, and the rest comes when asked for. */
function Turns({ turns, isLocked }: { turns: Turn[]; isLocked: boolean }) {
  const [shown, setShown] = useState(TURNS_AT_ONCE);
  return (
    <>
      {turns.length > shown && (
        <Button size="xs" variant="subtle" onClick={() => setShown(shown + TURNS_AT_ONCE)}>
          {t("chat.earlier")}
        </Button>
      )}
      {turns.slice(-shown).map((turn) => (
        <TurnView key={turn.id} turn={turn} isLast={turn === turns.at(-1)} isLocked={isLocked} />
      ))}
    </>
  );
}
