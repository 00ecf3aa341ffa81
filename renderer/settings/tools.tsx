import { Button, Switch, Textarea } from "@mantine/core";
import { t } from "i18next";
import { Trash2 } from "lucide-react";
import { useState } from "react";
import type { McpServer } from "#core/agent/tools/mcp/servers.js";
import type { Settings } from "#core/settings/settings.js";
import { closeDialog, confirm, showDialog } from "../common/dialogs.js";
import { IconButton } from "../common/icon-button.js";
import { Notices } from "../common/states.js";
import { act, call, refresh, useCall } from "../core/client.js";
import { configure } from "./configure.js";
import { Section, TypedSetting } from "./fields.js";

const EXAMPLE = JSON.stringify(
  { mcpServers: { notes: { command: "npx", args: ["-y", "…"] }, weather: { url: "https://…" } } },
  null,
  2,
);

const thenList = (change: Promise<unknown>) => void change.then(() => refresh("mcpServers"));

export function Tools({ settings }: { settings: Settings }) {
  const { data: servers, error } = useCall("mcpServers", {});
  const [isChecking, setChecking] = useState(false);
  function check() {
    setChecking(true);
    thenList(act("mcpServers", { refresh: true }).finally(() => setChecking(false)));
  }
  return (
    <Section title={t("tools.title")}>
      <p className="faint">{t("tools.hint")}</p>
      <Notices notices={error ? [error.message] : []} />
      {servers?.map((server) => (
        <Server key={server.name} server={server} />
      ))}
      <div className="row">
        <p className="faint grow">{servers?.length === 0 && t("tools.none")}</p>
        {!!servers?.length && (
          <Button size="xs" variant="default" loading={isChecking} onClick={check}>
            {t("tools.check")}
          </Button>
        )}
        <Button
          size="xs"
          variant="default"
          onClick={() => showDialog({ title: t("tools.add"), size: "lg", content: <AddServers /> })}
        >
          {t("tools.add")}
        </Button>
      </div>
      <Switch
        label={t("tools.terminal")}
        description={t("tools.terminalHint")}
        checked={settings.terminal}
        onChange={() => void configure({ terminal: !settings.terminal })}
      />
      <TypedSetting settings={settings} name="toolTimeout" />
    </Section>
  );
}

/** It stays open on a fault, so that what was typed can be mended. */
function AddServers() {
  const [config, setConfig] = useState("");
  const [state, setState] = useState<{ isBusy?: boolean; fault?: string }>({});
  function add() {
    setState({ isBusy: true });
    thenList(
      call("addMcpServers", { config }).then(closeDialog, ({ message }: Error) =>
        setState({ fault: message }),
      ),
    );
  }
  return (
    <div className="stack">
      <Textarea
        label={t("tools.json")}
        description={t("tools.jsonHint")}
        placeholder={EXAMPLE}
        classNames={{ input: "code" }}
        autosize
        minRows={14}
        maxRows={20}
        data-autofocus
        value={config}
        error={state.fault}
        onChange={({ target }) => setConfig(target.value)}
      />
      <Button ml="auto" loading={state.isBusy} disabled={!config.trim()} onClick={add}>
        {t("tools.start")}
      </Button>
    </div>
  );
}

function Server({ server: { name, target, enabled, tools, failure } }: { server: McpServer }) {
  async function remove() {
    const question = {
      title: t("tools.remove", { name }),
      message: t("tools.removeMessage"),
      action: t("library.remove"),
      danger: true,
    };
    if (await confirm(question)) await act("removeMcpServer", { name });
  }
  return (
    <div className="stack server" role="group" aria-label={name}>
      <div className="row">
        <Switch
          className="grow verbatim"
          label={name}
          description={target}
          checked={enabled}
          onChange={() => thenList(act("switchMcpServer", { name, enabled: !enabled }))}
        />
        <IconButton icon={Trash2} label={t("tools.remove", { name })} onClick={() => thenList(remove())} />
      </div>
      <Notices notices={enabled && failure ? [failure] : []} />
      {tools
        .filter(({ always }) => always)
        .map(({ name }) => (
          <div key={name} className="row">
            <p className="verbatim grow">{t("tools.always", { name })}</p>
            <Button
              size="compact-xs"
              variant="default"
              onClick={() => thenList(act("revokeAlways", { name }))}
            >
              {t("tools.revoke")}
            </Button>
          </div>
        ))}
      {tools.length > 0 && (
        <details>
          <summary className="faint">{t("tools.count", { count: tools.length })}</summary>
          {tools.map(({ name, description }) => (
            <p key={name} className="verbatim">
              {name} <span className="faint">{description}</span>
            </p>
          ))}
        </details>
      )}
    </div>
  );
}
