import { Button, Select } from "@mantine/core";
import { t } from "i18next";
import type { Settings } from "#core/settings/settings.js";
import { Page } from "../app/page.js";
import { setUi, useUi } from "../app/state.js";
import { askText } from "../common/dialogs.js";
import { dotted } from "../common/format.js";
import { Loaded, Notices } from "../common/states.js";
import { act, notify, refresh, useCall } from "../core/client.js";
import { ModelDownload, ModelSetup } from "../welcome/model-setup.js";
import { configure } from "./configure.js";
import { described, Section, TypedSetting } from "./fields.js";
import { Memories } from "./memories.js";
import { traitsOf } from "./model-picker.js";
import { RemoteServers } from "./remote-servers.js";
import { Skills } from "./skills.js";
import { Tools } from "./tools.js";
import "./settings.css";

export function SettingsView() {
  const query = useCall("settings", {});
  return (
    <Page title={t("nav.settings")}>
      <Loaded query={query}>
        {(settings) => (
          <div className="scroll">
            <div className="column settings">
              <Answers settings={settings} />
              <Appearance />
              <Memories isOn={settings.memory} />
              <Tools settings={settings} />
              <Skills settings={settings} />
              <Retrieval settings={settings} />
              <OtherServer settings={settings} />
              <Storage settings={settings} />
            </div>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

type Props = { settings: Settings };

function Answers({ settings }: Props) {
  const list = useCall("chatModels", {}).data;
  const models =
    list?.models.map((model) => ({
      value: model.name,
      label: dotted(model.name, traitsOf(model)),
    })) ?? [];
  const isListed = !settings.chatModel || models.some(({ value }) => value === settings.chatModel);
  return (
    <Section title={t("settings.answers")}>
      <Select
        {...described("chatModel")}
        autoFocus
        data-start
        data={[
          { value: "", label: t("models.automatic") },
          ...models,
          ...(isListed
            ? []
            : [
                {
                  value: settings.chatModel,
                  label: settings.chatModel === "none" ? t("models.none") : settings.chatModel,
                },
              ]),
        ]}
        value={settings.chatModel}
        onChange={(chatModel) => void configure({ chatModel })}
      />
      <Notices notices={list?.notices} />
      <ModelSetup />
      {list?.current && list.ollama === "running" && (
        <div className="stack download">
          <h3>{t("setup.another")}</h3>
          <ModelDownload />
        </div>
      )}
      {(
        ["temperature", "topP", "contextTokens", "maxSteps", "parallelSections", "modelTimeout"] as const
      ).map((name) => (
        <TypedSetting key={name} settings={settings} name={name} />
      ))}
    </Section>
  );
}

function Appearance() {
  const theme = useUi((ui) => ui.theme);
  const language = useUi((ui) => ui.language);
  const system = { value: "system", label: t("settings.system") } as const;
  return (
    <Section title={t("settings.appearance")}>
      <Select<typeof theme>
        {...described("theme")}
        data={[
          system,
          { value: "light", label: t("settings.light") },
          { value: "dark", label: t("settings.dark") },
        ]}
        value={theme}
        onChange={(theme) => setUi({ theme: theme! })}
      />
      <Select<typeof language>
        {...described("language")}
        data={[system, { value: "en", label: "English" }, { value: "zh", label: "简体中文" }]}
        value={language}
        onChange={(language) => setUi({ language: language! })}
      />
    </Section>
  );
}

function Retrieval({ settings }: Props) {
  const models = useCall("builtInModels", {}).data ?? [];
  const namesOf = (kind: string) => [
    ...models.filter((model) => model.kind === kind).map(({ name }) => name),
    "none",
  ];
  return (
    <Section title={t("nav.search")}>
      <Notices notices={useCall("status", {}).data?.notices} />
      <TypedSetting settings={settings} name="embedder" suggestions={namesOf("embedder")} />
      <TypedSetting settings={settings} name="reranker" suggestions={namesOf("reranker")} />
      {(["modelSource", "chunkTokens", "chunkOverlap"] as const).map((name) => (
        <TypedSetting key={name} settings={settings} name={name} />
      ))}
    </Section>
  );
}

async function setKey(key: string | undefined): Promise<void> {
  if (key === undefined || (await act("setServerKey", { key })) === undefined) return;
  notify(t(key ? "settings.keySaved" : "settings.keyDeleted"));
  await refresh("chatModels");
}

function OtherServer({ settings }: Props) {
  const question = {
    title: t("settings.setKey"),
    label: t("settings.key"),
    message: t("settings.keyHint"),
    action: t("common.save"),
    secret: true,
  };
  return (
    <Section title={t("settings.otherServer")}>
      <TypedSetting settings={settings} name="openaiUrl" />
      {settings.openaiUrl && (
        <div className="row">
          <Button size="xs" variant="default" ml="auto" onClick={() => void askText(question).then(setKey)}>
            {t("settings.setKey")}
          </Button>
          <Button size="xs" variant="default" onClick={() => void setKey("")}>
            {t("settings.deleteKey")}
          </Button>
        </div>
      )}
      <RemoteServers />
    </Section>
  );
}

function Storage({ settings }: Props) {
  // No event tells of Chroma starting or stopping.
  const status = useCall("status", {}, { pollMs: 2000 }).data;
  return (
    <Section title={t("settings.storage")}>
      <Select
        {...described("vectorIndex")}
        data={[
          { value: "chroma", label: "Chroma" },
          { value: "scan", label: t("settings.scan") },
        ]}
        value={settings.vectorIndex}
        onChange={(vectorIndex) => void configure({ vectorIndex })}
      />
      <TypedSetting settings={settings} name="chromaUrl" />
      {settings.chromaUrl &&
        (["chromaTenant", "chromaDatabase"] as const).map((name) => (
          <TypedSetting key={name} settings={settings} name={name} />
        ))}
      <TypedSetting settings={settings} name="traceMegabytes" />
      {status && (
        <p className="faint verbatim">
          {t("settings.inUse", { index: status.vectorIndex === "chroma" ? "Chroma" : t("settings.scan") })}{" "}
          {status.vectorIndexReason}
          {"\n"}
          {t("settings.libraryAt", { folder: status.library })}
        </p>
      )}
    </Section>
  );
}
