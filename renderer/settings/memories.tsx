import { Button, Switch } from "@mantine/core";
import { t } from "i18next";
import { Pencil, Trash2 } from "lucide-react";
import type { Memory } from "#core/agent/answer.js";
import { askText } from "../common/dialogs.js";
import { IconButton } from "../common/icon-button.js";
import { act, useCall } from "../core/client.js";
import { configure } from "./configure.js";
import { Section } from "./fields.js";

async function write(memory?: Memory): Promise<void> {
  const title = t(memory ? "memory.edit" : "memory.add");
  const text = await askText({
    title,
    label: t("memory.text"),
    action: t("common.save"),
    value: memory?.text,
  });
  if (text) await act("saveMemory", { id: memory?.id, text });
}

export function Memories({ isOn }: { isOn: boolean }) {
  const memories = useCall("memories", {}).data;
  return (
    <Section title={t("memory.title")}>
      <Switch
        label={t("memory.switch")}
        description={t("memory.hint")}
        checked={isOn}
        onChange={() => void configure({ memory: !isOn })}
      />
      {memories?.map((memory) => (
        <div key={memory.id} className="row">
          <p className="verbatim grow" dir="auto">
            {memory.text}
          </p>
          <IconButton icon={Pencil} label={t("memory.edit")} onClick={() => void write(memory)} />
          <IconButton
            icon={Trash2}
            label={t("memory.forget")}
            onClick={() => void act("deleteMemory", { id: memory.id })}
          />
        </div>
      ))}
      <div className="row">
        <p className="faint grow">{memories?.length === 0 && t("memory.none")}</p>
        <Button size="xs" variant="default" onClick={() => void write()}>
          {t("memory.add")}
        </Button>
      </div>
    </Section>
  );
}
