import { Alert, Badge, Button, Loader, Textarea } from "@mantine/core";
import { t } from "i18next";
import { Brain, CircleAlert, Copy, Pencil, Quote, RefreshCw, ScanSearch, Wrench } from "lucide-react";
import { type ComponentProps, memo, useState } from "react";
import type { Turn } from "#core/agent/answer.js";
import { inspect } from "../app/state.js";
import { confirm } from "../common/dialogs.js";
import { copyText } from "../common/files.js";
import { duration, nameOf } from "../common/format.js";
import { IconButton } from "../common/icon-button.js";
import { PassageCard } from "../common/passage-card.js";
import { Notices } from "../common/states.js";
import { Answer } from "./answer.js";
import { ApprovalCard } from "./approval-card.js";
import { MatchSummary, SourceList } from "./citations.js";
import { answerOptions, isSendKey } from "./composer.js";
import { Thumbnails } from "./pictures.js";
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
      ...answerOptions(),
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
          {turn.nearest.map((passage) => (
            <PassageCard key={passage.id} passage={passage} />
          ))}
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
        <span className="faint clip turn-model">
          {[turn.model, duration(turn.ms)].filter(Boolean).join(" · ")}
        </span>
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

function Question({
  text,
  scope = [],
  pictures,
  onEdit,
}: {
  text: string;
  scope?: string | string[];
  pictures?: ComponentProps<typeof Thumbnails>["pictures"];
  onEdit?: () => void;
}) {
  const names = [scope].flat().map((path) => `@${nameOf(path)}`);
  return (
    <div className="question">
      {onEdit && <IconButton icon={Pencil} label={t("chat.edit")} onClick={onEdit} />}
      <div className="bubble">
        <Thumbnails pictures={pictures} />
        <p className="verbatim" dir="auto">
          {text}
        </p>
        {names.length > 0 && <p className="faint verbatim">{names.join("  ")}</p>}
      </div>
    </div>
  );
}

interface EditorProps {
  question: string;
  onSend: (question: string) => void;
  onCancel: () => void;
}

function QuestionEditor({ question, onSend, onCancel }: EditorProps) {
  const [text, setText] = useState(question);
  const send = () => text.trim() && onSend(text);
  return (
    <div className="stack">
      <Textarea
        aria-label={t("chat.edit")}
        autosize
        autoFocus
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={(event) => {
          if (event.key === "Escape" && !event.nativeEvent.isComposing) onCancel();
          if (!isSendKey(event)) return;
          event.preventDefault();
          send();
        }}
      />
      <div className="row">
        <Button size="xs" variant="default" ml="auto" onClick={onCancel}>
          {t("common.cancel")}
        </Button>
        <Button size="xs" disabled={!text.trim()} onClick={send}>
          {t("chat.askAgain")}
        </Button>
      </div>
    </div>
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

function Failure({ message, children }: { message: string; children: React.ReactNode }) {
  return (
    <Alert color="red" p="sm" icon={<CircleAlert size={18} />}>
      <div className="stack">
        <p className="verbatim">{message}</p>
        <div className="row wrap">{children}</div>
      </div>
    </Alert>
  );
}
