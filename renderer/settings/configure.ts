import { t } from "i18next";
import { confirm } from "../common/dialogs.js";
import { act, refresh } from "../core/client.js";

const refreshSettings = () => refresh("settings", "remoteServers", "chatModels", "status");

export async function setAgreed(origin: string, agreed: boolean): Promise<void> {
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
