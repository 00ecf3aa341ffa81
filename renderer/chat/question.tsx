import { Button, Textarea } from "@mantine/core";
import { t } from "i18next";
import { Pencil } from "lucide-react";
import { type ComponentProps, useState } from "react";
import { IconButton } from "../common/icon-button.js";
import { isComposing, isSendKey } from "../common/keys.js";
import { namer } from "../common/paths.js";
import { Thumbnails } from "./pictures.js";

export function Question({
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
  const paths = [scope].flat();
  const name = namer(paths);
  const names = paths.map((path) => `@${name(path)}`);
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

export function QuestionEditor({ question, onSend, onCancel }: EditorProps) {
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
          if (event.key === "Escape" && !isComposing(event)) onCancel();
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
