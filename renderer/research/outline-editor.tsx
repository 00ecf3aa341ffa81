import { Button, Textarea, TextInput } from "@mantine/core";
import { t } from "i18next";
import { ArrowDown, ArrowUp, Plus, X } from "lucide-react";
import { useState } from "react";
import type { Heading, Research } from "#core/research/research.js";
import { IconButton } from "../common/icon-button.js";
import { nameOf } from "../common/paths.js";
import { Notices } from "../common/states.js";
import { act, useCall } from "../core/client.js";
import { run } from "./progress.js";

type Entry = Heading & { key: string };

const entryOf = ({ heading, question, path }: Heading): Entry => ({
  heading,
  question,
  path,
  key: crypto.randomUUID(),
});

/** Either field stands for the other, and an entry with neither is no section. */
const outlineOf = (entries: Entry[]): Heading[] =>
  entries
    .map(({ heading, question, path }) => ({ heading: heading.trim() || question.trim(), question, path }))
    .filter(({ heading }) => heading);

/** Every change is saved as the user leaves its field. */
export function OutlineEditor({ research }: { research: Research }) {
  const [entries, setEntries] = useState(() => research.sections.map(entryOf));
  const model = useCall("chatModels", {}).data?.current ?? undefined;
  const [isStarting, setStarting] = useState(false);

  async function save(entries: Entry[]) {
    setEntries(entries);
    const outline = outlineOf(entries);
    return outline.length > 0 && (await act("editOutline", { researchId: research.id, outline }));
  }

  async function start() {
    setStarting(true);
    if (await save(entries)) await run(research.id, model);
    setStarting(false);
  }

  const edit = (i: number, change: Partial<Heading>) =>
    setEntries(entries.with(i, { ...entries[i]!, ...change }));
  const swap = (i: number) => void save(entries.toSpliced(i, 2, entries[i + 1]!, entries[i]!));
  return (
    <div className="scroll">
      <div className="column stack research">
        <h2>{t("research.state.outline")}</h2>
        <p className="faint">{t("research.outlineAdvice")}</p>
        <Notices notices={research.notices} />
        {entries.map(({ key, heading, question, path }, i) => (
          <fieldset
            key={key}
            className="card outline-entry"
            aria-label={t("research.section", { n: i + 1 })}
            disabled={isStarting}
          >
            <div className="row">
              <span className="number">{i + 1}</span>
              <TextInput
                className="grow"
                dir="auto"
                autoFocus={!heading && !question}
                aria-label={t("research.heading")}
                placeholder={t("research.heading")}
                value={heading}
                onChange={({ target }) => edit(i, { heading: target.value })}
                onBlur={() => void save(entries)}
              />
              <IconButton
                icon={ArrowUp}
                label={t("research.up")}
                disabled={i === 0}
                onClick={() => swap(i - 1)}
              />
              <IconButton
                icon={ArrowDown}
                label={t("research.down")}
                disabled={i === entries.length - 1}
                onClick={() => swap(i)}
              />
              <IconButton
                icon={X}
                label={t("library.remove")}
                onClick={() => void save(entries.toSpliced(i, 1))}
              />
            </div>
            <Textarea
              autosize
              size="xs"
              dir="auto"
              aria-label={t("research.question")}
              placeholder={t("research.question")}
              value={question}
              onChange={({ target }) => edit(i, { question: target.value })}
              onBlur={() => void save(entries)}
            />
            {path && (
              <p className="faint clip">
                {t("chat.limitedTo")} {nameOf(path)}
              </p>
            )}
          </fieldset>
        ))}
        <div className="row">
          <Button
            variant="default"
            leftSection={<Plus size={15} />}
            onClick={() => setEntries([...entries, entryOf({ heading: "", question: "" })])}
          >
            {t("research.add")}
          </Button>
          <Button
            ml="auto"
            loading={isStarting}
            disabled={!outlineOf(entries).length}
            onClick={() => void start()}
          >
            {t("research.start")}
          </Button>
        </div>
      </div>
    </div>
  );
}
