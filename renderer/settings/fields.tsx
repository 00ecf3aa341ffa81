import { Autocomplete, TextInput } from "@mantine/core";
import { t } from "i18next";
import { type ReactNode, useState } from "react";
import type { Settings } from "#core/settings/settings.js";
import { isSendKey } from "../common/keys.js";
import type { en } from "../i18n/en.js";
import { configure } from "./configure.js";

type SettingName = keyof (typeof en)["setting"];

export function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="stack">
      <h2>{title}</h2>
      <div className="card stack settings-card">{children}</div>
    </section>
  );
}

/** The props that name and explain a field. */
export const described = (name: SettingName) => ({
  className: "setting",
  label: t(`setting.${name}.label`),
  description: t(`setting.${name}.hint`),
});

interface Props {
  settings: Settings;
  name: SettingName & keyof Settings;
  suggestions?: string[];
}

/** A setting that is typed. It is saved on leaving the field, and put back if the core refuses it. */
export function TypedSetting({ settings, name, suggestions }: Props) {
  const saved = String(settings[name]);
  const isNumber = typeof settings[name] === "number";
  const [draft, setDraft] = useState<{ text: string; over: string }>();
  const value = draft?.over === saved ? draft.text : saved;
  const type = (text: string) => setDraft({ text, over: saved });

  async function save(text: string) {
    if (text !== saved && !(await configure({ [name]: isNumber && text ? Number(text) : text.trim() })))
      setDraft(undefined);
  }

  const props = { ...described(name), value, onBlur: () => void save(value) };
  return suggestions ? (
    <Autocomplete
      {...props}
      data={suggestions}
      filter={({ options }) => options}
      onChange={type}
      onOptionSubmit={(text) => void save(text)}
    />
  ) : (
    <TextInput
      {...props}
      inputMode={isNumber ? "decimal" : "text"}
      onChange={({ target }) => type(target.value)}
      onKeyDown={(event) => isSendKey(event) && void save(value)}
    />
  );
}
