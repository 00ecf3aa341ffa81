import { t } from "i18next";
import { notify, notifyError } from "../core/client.js";
import { desktop } from "../core/transport.js";
import { askText } from "./dialogs.js";

/** A browser never tells a page where a file is, so there the user types the path. */
export async function pickPaths(kind: "folders" | "files", title: string): Promise<string[]> {
  if (desktop) return desktop.pick(kind);
  const path = await askText({ title, label: t("library.pathLabel"), action: t("common.choose") });
  return path ? [path.trim()] : [];
}

export function saveFile(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** Never settles if the user picks nothing. */
export function openText(extension: string): Promise<string> {
  return new Promise((resolve) => {
    const input = Object.assign(document.createElement("input"), { type: "file", accept: extension });
    input.onchange = () => resolve(input.files![0]!.text());
    input.click();
  });
}

export const copyText = (text: string): void =>
  void navigator.clipboard.writeText(text).then(() => notify(t("common.copied")), notifyError);
