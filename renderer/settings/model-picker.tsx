import { Button, Menu } from "@mantine/core";
import { t } from "i18next";
import { Check, ChevronDown, Cloud } from "lucide-react";
import type { ModelInfo } from "#core/inference/chat/chat-model.js";
import { showView } from "../app/state.js";
import { bytes, dotted } from "../common/format.js";
import { refresh, useCall } from "../core/client.js";
import { configure } from "./configure.js";

export const traitsOf = (model: ModelInfo): string =>
  dotted(
    model.remote && t("models.remote"),
    model.bytes && bytes(model.bytes),
    model.thinking && t("models.thinks"),
    model.tools && t("models.tools"),
    model.vision && t("models.vision"),
  );

/** Beside the message box. */
export function ModelMenu() {
  const list = useCall("chatModels", {}).data;
  if (!list) return null;
  return (
    <Menu position="top-start" onOpen={() => void refresh("chatModels")}>
      <Menu.Target>
        <Button
          size="compact-xs"
          variant="subtle"
          color="gray"
          miw={0}
          rightSection={<ChevronDown size={13} />}
        >
          {list.current ?? t("models.none")}
        </Button>
      </Menu.Target>
      <Menu.Dropdown className="scroll" mah={360}>
        {list.models.map((model) => (
          <Menu.Item
            key={model.name}
            rightSection={
              model.name === list.current ? <Check size={15} /> : model.remote && <Cloud size={15} />
            }
            onClick={() => void configure({ chatModel: model.name })}
          >
            {model.name} <span className="faint">{traitsOf(model)}</span>
          </Menu.Item>
        ))}
        <Menu.Item onClick={() => showView("settings")}>{t("models.manage")}</Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
