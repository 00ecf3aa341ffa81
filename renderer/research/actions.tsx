import { Menu } from "@mantine/core";
import { t } from "i18next";
import { Download, ListRestart, Trash2 } from "lucide-react";
import type { Research, ResearchKind } from "#core/research/research.js";
import { openResearch } from "../app/state.js";
import { confirm } from "../common/dialogs.js";
import { saveFile } from "../common/files.js";
import { IconButton } from "../common/icon-button.js";
import { act } from "../core/client.js";
import { begin } from "./progress.js";

const NAME_CHARACTERS = 60;
const FORMATS = { report: ["md", "pdf"], table: ["csv", "md", "pdf"] } as const satisfies Record<
  ResearchKind,
  unknown
>;

export function Actions({ research }: { research: Research }) {
  const { id: researchId, kind, topic, state, scope, searches, sections } = research;

  async function save(format: (typeof FORMATS)["table"][number]) {
    const bytes = await act("exportResearch", { researchId, format });
    if (bytes) saveFile(`${[...topic].slice(0, NAME_CHARACTERS).join("")}.${format}`, new Uint8Array(bytes));
  }

  async function remove() {
    const message = t("chat.deleteMessage", { title: topic });
    if (
      !(await confirm({
        title: t("research.deleteTitle"),
        message,
        action: t("common.delete"),
        danger: true,
      }))
    )
      return;
    openResearch(null);
    await act("deleteResearch", { researchId });
  }

  const again = () =>
    void begin({ ...scope, topic, kind, searches, outline: kind === "report" ? sections : undefined });
  return (
    <>
      {state !== "outline" && (
        <>
          <IconButton
            icon={ListRestart}
            label={t(`research.again.${kind}`)}
            disabled={state === "running"}
            onClick={again}
          />
          <Menu>
            <Menu.Target>
              <IconButton icon={Download} label={t("research.export")} />
            </Menu.Target>
            <Menu.Dropdown>
              {FORMATS[kind].map((format) => (
                <Menu.Item key={format} onClick={() => void save(format)}>
                  {t(`research.format.${format}`)}
                </Menu.Item>
              ))}
            </Menu.Dropdown>
          </Menu>
        </>
      )}
      <IconButton icon={Trash2} label={t("common.delete")} onClick={() => void remove()} />
    </>
  );
}
