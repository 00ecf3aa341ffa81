import { Alert, Button } from "@mantine/core";
import { t } from "i18next";
import { Languages } from "lucide-react";
import { bytes } from "../common/format.js";
import { act, refresh, useCall } from "../core/client.js";

/** Offers a multilingual embedder. Nothing is downloaded until the user takes it. */
export function EmbedderSuggestion({ embedder }: { embedder: string }) {
  const model = useCall("builtInModels", {}).data?.find(({ name }) => name === embedder);
  const take = () => act("configure", { embedder }).then(() => refresh("settings", "status"));
  return (
    <Alert role="status" p="xs" flex="none" color="gray" icon={<Languages size={16} />}>
      <div className="row wrap">
        <span>{t("library.multilingual")}</span>
        <Button size="compact-xs" variant="default" onClick={() => void take()}>
          {model && !model.installed
            ? t("library.downloadModel", { size: bytes(model.bytes) })
            : t("library.useModel")}
        </Button>
      </div>
    </Alert>
  );
}
