import { FileButton, Pill, Switch, Textarea } from "@mantine/core";
import { useThrottledCallback } from "@mantine/hooks";
import { t } from "i18next";
import { ArrowUp, AtSign, ImagePlus, Square } from "lucide-react";
import { type ClipboardEvent, type KeyboardEvent, useRef, useState } from "react";
import { create } from "zustand";
import type { Attachment } from "#core/agent/tools/pictures.js";
import { setUi, useUi } from "../app/state.js";
import { FileIcon } from "../common/file-icon.js";
import { folderOf, nameOf } from "../common/format.js";
import { IconButton } from "../common/icon-button.js";
import { Notices } from "../common/states.js";
import { call, notifyError, useCall } from "../core/client.js";
import { ModelMenu } from "../settings/model-picker.js";
import { attachmentOf, Thumbnails } from "./pictures.js";
import { type Run, startRun, stopRun } from "./runs.js";

const WARM_UP_EVERY_MS = 60_000;
/** An `@` that is not inside an e-mail address, and what has been typed after it. */
const MENTION = /(?<![\w.])@([^\s@]*)$/;

/** Outlives the view. Until the user sets `think`, the model's own habit decides. */
const useDraft = create<{ text: string; images: Attachment[]; think?: boolean }>(() => ({
  text: "",
  images: [],
}));
const setText = (text: string) => useDraft.setState({ text });

const attach = (files: File[]) =>
  void Promise.all(files.map(attachmentOf)).then(
    (added) => useDraft.setState(({ images }) => ({ images: [...images, ...added] })),
    notifyError,
  );

/** A spreadsheet puts a picture of its cells on the clipboard beside their text, and the text is what was meant. */
function onPaste({ clipboardData }: ClipboardEvent) {
  if (clipboardData.types.includes("text/plain") && clipboardData.types.includes("text/html")) return;
  attach([...clipboardData.files].filter(({ type }) => type.startsWith("image/")));
}

export const answerOptions = () => ({ think: useDraft.getState().think });

/** Enter also picks a candidate in an input method. Safari reports that only through the key code. */
const isComposing = ({ nativeEvent }: KeyboardEvent) =>
  nativeEvent.isComposing || nativeEvent.keyCode === 229;
export const isSendKey = (event: KeyboardEvent): boolean =>
  event.key === "Enter" && !event.shiftKey && !isComposing(event);

interface Props {
  chatId: string | null;
  run?: Run;
  lastScope?: string | string[];
}

export function Composer({ chatId, run, lastScope = [] }: Props) {
  const { text, images, think } = useDraft();
  const scope = useUi((ui) => ui.scope) ?? [lastScope].flat();
  const models = useCall("chatModels", {}).data;
  const model = models?.models.find(({ name }) => name === models.current);
  const field = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState<number | null>(null);
  const [choice, setChoice] = useState(0);
  const mention = caret === null ? null : MENTION.exec(text.slice(0, caret));
  const options =
    useCall("tree", mention && { query: mention[1], only: "searchable", limit: 8 }, { steady: true }).data
      ?.rows ?? [];
  const isRunning = run !== undefined && !run.error;
  const cannotSee = images.length > 0 && models !== undefined && !model?.vision;
  const canSend = text.trim() !== "" && !cannotSee;
  const resetPicker = useRef<() => void>(null);
  const warmUp = useThrottledCallback(
    () => void call("warmUp", { chatId: chatId ?? undefined, think }).catch(() => {}),
    WARM_UP_EVERY_MS,
  );

  function type(text: string, caret: number | null) {
    setText(text);
    setCaret(caret);
    setChoice(0);
    field.current?.focus();
  }

  function limitTo(path: string) {
    setUi({ scope: [...new Set([...scope, path])] });
    type(text.slice(0, mention!.index) + text.slice(caret!), null);
  }

  function send() {
    if (!canSend || isRunning) return;
    setUi({ scope });
    void startRun(chatId, { kind: "ask", question: text.trim(), in: scope, images, think });
    useDraft.setState({ images: [] });
    type("", null);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    const chosen = options[choice];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (chosen && step) setChoice((choice + step + options.length) % options.length);
    else if (chosen && (event.key === "Tab" || isSendKey(event))) limitTo(chosen.path);
    else if (event.key === "Escape" && mention) setCaret(null);
    else if (event.key === "Escape" && isRunning) stopRun(run.runId);
    else if (isSendKey(event)) send();
    else return;
    event.preventDefault();
  }

  return (
    <div className="column">
      <div className="composer">
        {options.length > 0 && (
          <div
            className="card mentions"
            id="mentions"
            role="listbox"
            aria-label={t("chat.limit")}
            onMouseDown={(event) => event.preventDefault()}
          >
            {options.map(({ path, name, file }, i) => (
              <div
                key={path}
                id={`mention-${i}`}
                className="nav-item"
                role="option"
                aria-selected={i === choice}
                onClick={() => limitTo(path)}
              >
                <FileIcon path={path} isFolder={!file} />
                <span className="clip">{name}</span>
                <span className="faint clip grow">{file?.title ?? nameOf(folderOf(path))}</span>
              </div>
            ))}
          </div>
        )}
        {scope.length > 0 && (
          <div className="row wrap" role="group" aria-label={t("chat.limitedTo")}>
            {scope.map((path) => (
              <Pill
                key={path}
                title={path}
                withRemoveButton
                removeButtonProps={{
                  "aria-label": t("chat.unlimit", { name: nameOf(path) }),
                  "aria-hidden": false,
                  tabIndex: 0,
                }}
                onRemove={() => setUi({ scope: scope.filter((other) => other !== path) })}
              >
                @{nameOf(path)}
              </Pill>
            ))}
          </div>
        )}
        <Thumbnails
          pictures={images}
          onRemove={(index) => useDraft.setState({ images: images.toSpliced(index, 1) })}
        />
        {cannotSee && <Notices notices={[t("chat.cannotSee")]} />}
        <Textarea
          ref={field}
          variant="unstyled"
          autosize
          maxRows={8}
          autoFocus
          data-start
          dir="auto"
          aria-label={t("chat.question")}
          aria-autocomplete="list"
          aria-controls={options.length ? "mentions" : undefined}
          aria-activedescendant={options[choice] && `mention-${choice}`}
          placeholder={t("chat.placeholder")}
          value={text}
          onChange={({ target }) => {
            if (!text && !isRunning) warmUp();
            type(target.value, target.selectionStart);
          }}
          onBlur={() => setCaret(null)}
          onKeyDown={onKeyDown}
          onPaste={onPaste}
        />
        <div className="row">
          <IconButton
            icon={AtSign}
            label={t("chat.limit")}
            onClick={() => type(`${text.trimEnd()} @`.trimStart(), text.length + 2)}
          />
          <FileButton
            multiple
            accept="image/png,image/jpeg,image/webp,image/gif,image/bmp,image/tiff"
            resetRef={resetPicker}
            onChange={(files) => (attach(files), resetPicker.current?.())}
          >
            {(picker) => <IconButton icon={ImagePlus} label={t("chat.attach")} {...picker} />}
          </FileButton>
          <ModelMenu />
          {model && (
            <Switch
              size="xs"
              flex="none"
              label={t("chat.think")}
              checked={think ?? model.thinking}
              onChange={({ target }) => useDraft.setState({ think: target.checked })}
            />
          )}
          <span className="grow" />
          {isRunning ? (
            <IconButton filled icon={Square} label={t("chat.stop")} onClick={() => stopRun(run.runId)} />
          ) : (
            <IconButton filled icon={ArrowUp} label={t("chat.send")} disabled={!canSend} onClick={send} />
          )}
        </div>
      </div>
    </div>
  );
}
