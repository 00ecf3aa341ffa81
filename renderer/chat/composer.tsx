import { FileButton, Switch, Textarea } from "@mantine/core";
import { t } from "i18next";
import { ArrowUp, AtSign, ImagePlus, Square } from "lucide-react";
import { type ClipboardEvent, type KeyboardEvent, memo, useEffect, useRef, useState } from "react";
import { setUi, useUi } from "../app/state.js";
import { IconButton } from "../common/icon-button.js";
import { isComposing, isSendKey } from "../common/keys.js";
import { Notices } from "../common/states.js";
import { call, useCall } from "../core/client.js";
import { ModelMenu } from "../settings/model-picker.js";
import { attach, useDraft } from "./draft.js";
import { Thumbnails } from "./pictures.js";
import { startRun, stopRun } from "./runs.js";
import { Mentions, ScopePills } from "./scope.js";

/** An `@` that is not inside an e-mail address, and what has been typed after it. */
const MENTION = /(?<![\w.])@([^\s@]*)$/;

/** A spreadsheet puts a picture of its cells on the clipboard beside their text, and the text is what was meant. */
function onPaste({ clipboardData }: ClipboardEvent) {
  if (clipboardData.types.includes("text/plain") && clipboardData.types.includes("text/html")) return;
  attach([...clipboardData.files].filter(({ type }) => type.startsWith("image/")));
}

interface Props {
  chatId: string | null;
  /** Of the question that is being answered. */
  runId?: string;
  lastScope?: string | string[];
}

/** Memoised, since each rendering makes the field measure itself, and so lays out the page. */
export const Composer = memo(function Composer({ chatId, runId, lastScope = [] }: Props) {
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
  const isRunning = runId !== undefined;
  const cannotSee = images.length > 0 && models !== undefined && !model?.vision;
  const canSend = text.trim() !== "" && !cannotSee;
  const resetPicker = useRef<() => void>(null);

  // The model reads the start of the prompt while the user writes its end.
  const isWriting = text !== "" && !isRunning;
  useEffect(() => {
    if (isWriting) call("warmUp", { chatId: chatId ?? undefined, think }).catch(() => {});
  }, [isWriting, chatId, think, model?.name]);

  function type(text: string, caret: number | null) {
    useDraft.setState({ text });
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
    else if (event.key === "Escape" && isRunning) stopRun(runId);
    else if (isSendKey(event)) send();
    else return;
    event.preventDefault();
  }

  return (
    <div className="column">
      <div className="composer">
        <Mentions options={options} choice={choice} onChoose={limitTo} />
        <ScopePills scope={scope} />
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
          onChange={({ target }) => type(target.value, target.selectionStart)}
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
            <IconButton filled icon={Square} label={t("chat.stop")} onClick={() => stopRun(runId)} />
          ) : (
            <IconButton filled icon={ArrowUp} label={t("chat.send")} disabled={!canSend} onClick={send} />
          )}
        </div>
      </div>
    </div>
  );
});
