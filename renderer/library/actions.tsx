import { Checkbox } from "@mantine/core";
import { t } from "i18next";
import type { TreeRow } from "#core/api/file-tree.js";
import type { FileEntry } from "#core/store/files.js";
import { setUi, useUi } from "../app/state.js";
import { askForm, askText, confirm } from "../common/dialogs.js";
import { pickPaths } from "../common/files.js";
import { isWithin, nameOf } from "../common/paths.js";
import { act, notify, notifyError, refresh } from "../core/client.js";

/** The passwords given since the window opened, so that the viewer need not ask again. They are never stored. */
export const passwords = new Map<string, string>();

export async function addPaths(paths: string[]): Promise<void> {
  if (!paths.length) return;
  setUi(({ openFolders }) => ({ openFolders: [...new Set([...openFolders, ...paths])] }));
  const adding = act("add", { paths });
  void refresh("overview", "tree");
  await adding;
}

export async function pickAndAdd(kind: "folders" | "files"): Promise<void> {
  await addPaths(await pickPaths(kind, t(kind === "folders" ? "library.addFolder" : "library.addFiles")));
}

/** It may have been left out for holding secrets, so the user is told why first. */
export async function include({ path, reason }: FileEntry): Promise<void> {
  const title = t("library.includeTitle", { name: nameOf(path) });
  if (await confirm({ title, message: reason, action: t("library.include") })) await addPaths([path]);
}

export async function askPassword(path: string): Promise<string | undefined> {
  const message = t("library.passwordMessage", { name: nameOf(path) });
  const question = {
    title: t("library.unlock"),
    label: t("library.password"),
    action: t("library.unlock"),
    message,
  };
  const password = await askText({ ...question, secret: true });
  if (password) passwords.set(path, password);
  return password;
}

/** Reads a file again, and says so if that did not help. */
export async function retry(path: string, password?: string): Promise<void> {
  const report = await act("sync", { paths: [path], retry: true, password });
  const reason = report?.files.find((file) => file.path === path && file.status !== "indexed")?.reason;
  if (reason) notifyError(new Error(reason));
}

export async function unlock(path: string): Promise<void> {
  const password = await askPassword(path);
  if (password) await retry(path, password);
}

/** What lies inside an added folder comes back with a click, so it goes at once unless chats quote it. */
export async function remove({ path, name }: TreeRow, isRoot: boolean): Promise<void> {
  const paths = [path];
  const quoting = await act("quotationsOf", { paths });
  if (!quoting) return;
  const isQuoted = quoting.chats.length + quoting.research.length + quoting.traces > 0;
  const question = {
    title: t("library.removeTitle"),
    message: t("library.removeMessage", { name }),
    action: t("library.remove"),
  };
  const offer = isQuoted && (
    <Checkbox
      name="clear"
      label={t("library.clearQuotations")}
      description={t("library.quotedIn", {
        chats: quoting.chats.length,
        reports: quoting.research.length,
        traces: quoting.traces,
      })}
    />
  );
  const form = isRoot || isQuoted ? await askForm({ ...question, danger: true }, offer) : new FormData();
  if (!form || !(await act("remove", { paths }))) return;
  const { source } = useUi.getState();
  if (source && isWithin(source.path, path)) setUi({ source: null });
  if (form.has("clear")) await act("clearQuotations", { paths });
  notify(t(isRoot ? "library.removed" : "library.excluded", { name }));
}

export async function setPaused(paused: boolean): Promise<void> {
  await act("setPaused", { paused });
  await refresh("status");
}
