import { Alert, Badge, Button, Loader } from "@mantine/core";
import { t } from "i18next";
import { Brain, CircleAlert, Copy, Quote, RefreshCw, ScanSearch, Wrench } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import type { Turn } from "#core/agent/answer.js";
import { inspect } from "../app/state.js";
import { confirm } from "../common/dialogs.js";
import { copyText } from "../common/files.js";
import { dotted, duration } from "../common/format.js";
import { IconButton } from "../common/icon-button.js";
import { PassageCards } from "../common/passage-card.js";
import { Notices } from "../common/states.js";
import { Answer } from "./answer.js";
import { ApprovalCard } from "./approval-card.js";
import { MatchSummary, SourceList } from "./citations.js";
import { useDraft } from "./draft.js";
import { Question, QuestionEditor } from "./question.js";
import { dismissRun, type Request, type Run, startRun } from "./runs.js";

interface TurnProps {
  turn: Turn;
  isLast: boolean;
  /** While another question is being answered. */
  isLocked: boolean;
}

export const TurnView = memo(function TurnView({ turn, isLast, isLocked }: TurnProps) {
  const [isEditing, setEditing] = useState(false);

  async function redo(change: Pick<Request, "model"> & { question?: string } = {}) {
    const warning = {
      title: t("chat.replaceTitle"),
      message: t("chat.replaceMessage"),
      action: t("chat.replace"),
      danger: true,
    };
    if (!isLast && !(await confirm(warning))) return;
    setEditing(false);
    const kind = change.question ? "editQuestion" : "regenerate";
    await startRun(turn.chatId, {
      kind,
      turnId: turn.id,
      question: turn.question,
      think: useDraft.getState().think,
      ...change,
    });
  }

  return (
    <section className="turn">
      {isEditing && !isLocked ? (
        <QuestionEditor
          question={turn.question}
          onSend={(question) => void redo({ question })}
          onCancel={() => setEditing(false)}
        />
      ) : (
        <Question
          text={turn.question}
          scope={turn.scope.in}
          pictures={turn.pictures}
          onEdit={isLocked ? undefined : () => setEditing(true)}
        />
      )}
      {turn.thoughts && <ThoughtLine text={turn.thoughts} onClick={() => inspect(turn.id, "thoughts")} />}
      {turn.kind === "quotations" && (
        <Badge variant="light" color="gray" leftSection={<Quote size={11} />}>
          {t("chat.quotations")}
        </Badge>
      )}
      <Answer cited={turn} />
      {turn.nearest.length > 0 && (
        <div className="stack">
          <h2 className="faint">{t("chat.nearest")}</h2>
          <PassageCards passages={turn.nearest} />
        </div>
      )}
      <SourceList citations={turn.citations} />
      {turn.failure && (
        <Failure message={turn.failure.message}>
          <Button size="xs" variant="default" disabled={isLocked} onClick={() => void redo()}>
            {t("common.retry")}
          </Button>
          {turn.failure.smallerModel && (
            <Button
              size="xs"
              variant="default"
              disabled={isLocked}
              onClick={() => void redo({ model: turn.failure?.smallerModel })}
            >
              {t("chat.trySmaller", { model: turn.failure.smallerModel })}
            </Button>
          )}
        </Failure>
      )}
      <Notices notices={turn.notices} />
      <footer className="row wrap turn-footer">
        <span className="row turn-actions">
          <IconButton icon={Copy} label={t("common.copy")} onClick={() => copyText(turn.answer)} />
          <IconButton
            icon={RefreshCw}
            label={t("chat.regenerate")}
            disabled={isLocked}
            onClick={() => void redo()}
          />
          <IconButton
            icon={ScanSearch}
            label={t("chat.inspect")}
            onClick={() => inspect(turn.id, "passages")}
          />
        </span>
        {(turn.ending === "stopped" || turn.ending === "limit") && (
          <Badge variant="light" color="gray">
            {t(`chat.ending.${turn.ending}`)}
          </Badge>
        )}
        {turn.tools?.map((name) => (
          <Badge
            key={name}
            component="button"
            variant="light"
            color="gray"
            leftSection={<Wrench size={11} />}
            onClick={() => inspect(turn.id, "trace")}
          >
            {name}
          </Badge>
        ))}
        <MatchSummary sentences={turn.sentences} />
        <span className="faint clip turn-model">{dotted(turn.model, duration(turn.ms))}</span>
      </footer>
    </section>
  );
});

export function RunView({ run }: { run: Run }) {
  const { request, working, draft, approval, error } = run;
  return (
    <section className="turn" aria-busy={!error}>
      <Question
        text={request.question}
        scope={"in" in request ? request.in : []}
        pictures={"images" in request ? request.images : []}
      />
      {run.thoughts && (
        <ThoughtLine text={run.thoughts.slice(-90)} onClick={() => inspect(null, "thoughts")} />
      )}
      <Answer cited={draft} />
      {error ? (
        <Failure message={error.message}>
          <Button size="xs" variant="default" onClick={() => void startRun(run.chatId, request)}>
            {t("common.retry")}
          </Button>
          <Button size="xs" variant="default" onClick={() => dismissRun(run.runId)}>
            {t("common.dismiss")}
          </Button>
        </Failure>
      ) : approval ? (
        <ApprovalCard key={approval.id} runId={run.runId} approval={approval} />
      ) : (
        <div className="row faint">
          <Loader size={13} />
          <span className="clip">
            {t(`working.${working?.on ?? "search"}`)} {working?.detail}{" "}
            {!!working?.total && `${working.done ?? 0} / ${working.total}`}
          </span>
        </div>
      )}
    </section>
  );
}

function ThoughtLine({ text, onClick }: { text: string; onClick: () => void }) {
  return (
    <button className="row faint thought-line" aria-label={t("inspector.thoughts")} onClick={onClick}>
      <Brain size={14} />
      <span className="clip">{text.slice(0, 200)}</span>
    </button>
  );
}

function Failure({ message, children }: { message: string; children: ReactNode }) {
  return (
    <Alert color="red" p="sm" icon={<CircleAlert size={18} />}>
      <div className="stack">
        <p className="verbatim">{message}</p>
        <div className="row wrap">{children}</div>
      </div>
    </Alert>
  );
}
