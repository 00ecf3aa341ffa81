import { create } from "zustand";
import { useShallow } from "zustand/shallow";
import type { AnswerEvent, Chat, CitedText, Turn } from "#core/agent/answer.js";
import type { Approval, Verdict } from "#core/agent/loop/approval.js";
import type { Attachment } from "#core/agent/tools/pictures.js";
import type { Step } from "#core/traces/trace.js";
import { offSourceTab, setUi, useUi } from "../app/state.js";
import { act, call, onEventsInBatches, prefetch, queries, refresh } from "../core/client.js";

export type Request = { question: string; think?: boolean; model?: string } & (
  | { kind: "ask"; in: string[]; images: Attachment[] }
  | { kind: "editQuestion" | "regenerate"; turnId: string }
);

/** A question that is being answered, or that could not be asked. */
export interface Run {
  runId: string;
  request: Request;
  /** Null until the core has made the chat. */
  chatId: string | null;
  turnId?: string;
  working?: Extract<AnswerEvent, { type: "working" }>;
  /** The call that waits for the user. */
  approval?: Approval;
  steps: Step[];
  raw: string;
  thoughts: string;
  draft: CitedText;
  error?: Error;
}

const useRuns = create<{ runs: Run[] }>(() => ({ runs: [] }));

export const useRun = (chatId: string | null): Run | undefined =>
  useRuns(({ runs }) => runs.find((run) => run.chatId === chatId));

/** Changes when a run starts or ends, not with each word. */
export function useRunningChats(): { chatId: string | null; question: string }[] {
  const chatIds = useRuns(useShallow(({ runs }) => runs.map(({ chatId }) => chatId)));
  const questions = useRuns(useShallow(({ runs }) => runs.map(({ request }) => request.question)));
  return chatIds.map((chatId, i) => ({ chatId, question: questions[i]! }));
}

export const useWaitingCall = (chatId: string | null): Approval | undefined =>
  useRuns(({ runs }) => runs.find((run) => run.chatId === chatId)?.approval);

const update = (runId: string, change: (run: Run) => Run) =>
  useRuns.setState(({ runs }) => ({ runs: runs.map((run) => (run.runId === runId ? change(run) : run)) }));

export const dismissRun = (runId: string): void =>
  useRuns.setState(({ runs }) => ({ runs: runs.filter((run) => run.runId !== runId) }));

export const stopRun = (runId: string): void => void act("stop", { runId });

export function answerApproval(runId: string, id: string, verdict: Verdict): void {
  update(runId, (run) => ({ ...run, approval: undefined }));
  void act("approve", { id, verdict });
}

export async function startRun(chatId: string | null, request: Request): Promise<void> {
  const runId = crypto.randomUUID();
  const draft = { answer: "", sentences: [], citations: [] };
  const run: Run = { runId, request, chatId, steps: [], raw: "", thoughts: "", draft };
  useRuns.setState(({ runs }) => ({ runs: [...runs.filter((other) => other.chatId !== chatId), run] }));
  setUi((ui) => ({ turnId: null, importedTraceId: null, ...offSourceTab(ui) }));
  try {
    const { kind, ...input } = request;
    const turn = await call(kind, { ...input, runId, canApprove: true, chatId: chatId ?? undefined });
    applyWaiting();
    await showTurn(turn);
    dismissRun(runId);
  } catch (error) {
    applyWaiting();
    // A chat is stored with its first turn, so one that this run began does not exist.
    const begun = useRuns.getState().runs.find((run) => run.runId === runId)?.chatId;
    if (useUi.getState().chatId === begun) setUi({ chatId });
    update(runId, (run) => ({ ...run, chatId, error: error as Error }));
  }
}

/** Has the new turn and its trace at hand before the run goes, so that nothing flickers. */
async function showTurn({ chatId, traceId }: Turn): Promise<void> {
  await prefetch("trace", { traceId });
  const key = ["chat", { chatId }];
  await queries.cancelQueries({ queryKey: key });
  queries.setQueryData<Chat>(key, await call("chat", { chatId }));
  void refresh("chats");
}

function applied(run: Run, event: AnswerEvent): Run {
  switch (event.type) {
    case "started":
      return { ...run, chatId: event.chatId, turnId: event.turnId };
    case "working":
      return { ...run, working: event };
    case "approval":
      return { ...run, approval: event };
    case "step":
      return { ...run, approval: undefined, steps: [...run.steps, event.step] };
    case "raw":
      return { ...run, raw: run.raw + event.text };
    case "thought":
      return { ...run, thoughts: run.thoughts + event.text };
    case "draft":
      return { ...run, draft: event };
  }
}

const applyWaiting = onEventsInBatches("answering", (event) => {
  const beginsShownChat = useRuns
    .getState()
    .runs.some(({ runId, chatId }) => runId === event.runId && !chatId);
  if (event.type === "started" && beginsShownChat && !useUi.getState().chatId)
    setUi({ chatId: event.chatId });
  update(event.runId, (run) => applied(run, event));
});
