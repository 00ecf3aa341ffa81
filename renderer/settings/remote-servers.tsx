import { Button, Switch } from "@mantine/core";
import { t } from "i18next";
import { Cloud } from "lucide-react";
import { showView } from "../app/state.js";
import { confirm } from "../common/dialogs.js";
import { act, refresh, useCall } from "../core/client.js";

const refreshSettings = () => refresh("settings", "remoteServers", "chatModels", "status");

async function setAgreed(origin: string, agreed: boolean): Promise<void> {
  const question = {
    title: t("remote.title"),
    message: t("remote.message", { origin }),
    action: t("remote.agree"),
  };
  if (agreed && !(await confirm({ ...question, danger: true }))) return;
  await act("agreeToServer", { origin, agreed });
  await refreshSettings();
}

/** Changes settings, and asks for consent if they would now send documents off this machine. Gives whether they changed. */
export async function configure(changes: Record<string, unknown>): Promise<boolean> {
  const before = (await act("remoteServers", {})) ?? [];
  if (!(await act("configure", changes))) return false;
  void refreshSettings();
  for (const { origin, agreed } of (await act("remoteServers", {})) ?? [])
    if (!agreed && !before.some((server) => server.origin === origin)) await setAgreed(origin, true);
  return true;
}

/** In the title bar of every view, for as long as the settings name a server off this machine. */
export function RemoteBadge() {
  return useCall("remoteServers", {}).data?.map(({ origin, agreed }) => (
    <Button
      key={origin}
      size="compact-xs"
      variant="light"
      color="yellow"
      leftSection={<Cloud size={14} />}
      onClick={() => (agreed ? showView("settings") : void setAgreed(origin, true))}
    >
      {t(agreed ? "remote.sending" : "remote.waiting", { host: new URL(origin).host })}
    </Button>
  ));
}

export function RemoteServers() {
  return useCall("remoteServers", {}).data?.map(({ origin, agreed }) => (
    <Switch
      key={origin}
      label={t("remote.allow", { origin })}
      checked={agreed}
      onChange={() => void setAgreed(origin, !agreed)}
    />
  ));
}
