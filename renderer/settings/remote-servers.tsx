import { Button, Switch } from "@mantine/core";
import { t } from "i18next";
import { Cloud } from "lucide-react";
import { showView } from "../app/state.js";
import { useCall } from "../core/client.js";
import { setAgreed } from "./configure.js";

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
