import { Button } from "@mantine/core";
import { t } from "i18next";
import type { FileEntry } from "#core/store/files.js";
import { addPaths, include, retry, unlock } from "./actions.js";

/** The one thing that may mend a file in this state. */
export function Remedy({ file, tabIndex }: { file: FileEntry; tabIndex?: number }) {
  const { path, status } = file;
  const button = (label: string, mend: () => Promise<void>) => (
    <Button size="compact-xs" variant="default" flex="none" tabIndex={tabIndex} onClick={() => void mend()}>
      {label}
    </Button>
  );
  switch (status) {
    case "needs-password":
      return /\.pdf$/i.test(path) ? button(t("library.unlock"), () => unlock(path)) : null;
    case "failed":
    case "stale":
    case "unavailable":
      return button(t("common.retry"), () => retry(path));
    case "online-only":
      return button(t("library.download"), () => addPaths([path]));
    case "ignored":
      return button(t("library.include"), () => include(file));
    default:
      return null;
  }
}
