import { Button, Switch } from "@mantine/core";
import { t } from "i18next";
import { X } from "lucide-react";
import type { Settings } from "#core/settings/settings.js";
import { pickPaths } from "../common/files.js";
import { IconButton } from "../common/icon-button.js";
import { Notices } from "../common/states.js";
import { refresh, useCall } from "../core/client.js";
import { configure } from "./configure.js";
import { Section } from "./fields.js";

export function Skills({ settings: { skillFolders, disabledSkills } }: { settings: Settings }) {
  const list = useCall("skills", {}).data;
  const change = (changes: Partial<Settings>) => void configure(changes).then(() => refresh("skills"));
  const addFolders = (paths: string[]) =>
    paths.length && change({ skillFolders: [...new Set([...skillFolders, ...paths])] });
  return (
    <Section title={t("skills.title")}>
      {list?.skills.map(({ name, description, enabled }) => (
        <Switch
          key={name}
          label={name}
          description={description}
          checked={enabled}
          onChange={() =>
            change({
              disabledSkills: enabled
                ? [...disabledSkills, name]
                : disabledSkills.filter((other) => other !== name),
            })
          }
        />
      ))}
      <Notices notices={list?.notices} />
      {skillFolders.map((folder) => (
        <div key={folder} className="row">
          <p className="faint verbatim grow">{folder}</p>
          <IconButton
            icon={X}
            label={t("skills.removeFolder")}
            onClick={() => change({ skillFolders: skillFolders.filter((other) => other !== folder) })}
          />
        </div>
      ))}
      <div className="row">
        <p className="faint grow">{t("skills.hint")}</p>
        <Button
          size="xs"
          variant="default"
          onClick={() => void pickPaths("folders", t("skills.addFolder")).then(addFolders)}
        >
          {t("skills.addFolder")}
        </Button>
      </div>
    </Section>
  );
}
