import { Button } from "@mantine/core";
import { t } from "i18next";
import { FolderDown } from "lucide-react";
import { commands } from "../app/commands.js";
import { setUi, showView } from "../app/state.js";
import { Notices } from "../common/states.js";
import { useCall } from "../core/client.js";
import { desktop } from "../core/transport.js";
import { ModelSetup } from "./model-setup.js";
import "./welcome.css";

export function DropZone() {
  return (
    <div className="drop-zone">
      <FolderDown size={36} />
      <h2>{t(desktop ? "welcome.drop" : "welcome.add")}</h2>
      <p>{t("welcome.formats")}</p>
      <div className="row">
        <Button data-start onClick={commands.addFolder.run}>
          {t("library.addFolder")}
        </Button>
        <Button variant="default" onClick={commands.addFiles.run}>
          {t("library.addFiles")}
        </Button>
      </div>
    </div>
  );
}

/** The first run. */
export function Welcome() {
  return (
    <div className="scroll centred">
      <div className="column hero">
        <h2 className="headline">{t("welcome.title")}</h2>
        <p>{t("welcome.promise")}</p>
        <DropZone />
        <ModelSetup />
      </div>
    </div>
  );
}

/** A chat that has not begun. */
export function Ready() {
  const { searchable = 0, pending = 0, problems = 0 } = useCall("overview", {}).data ?? {};
  const notices = useCall("status", {}).data?.notices;
  function showProblems() {
    showView("library");
    setUi({ libraryFilter: "problems" });
  }
  return (
    <div className="scroll centred">
      <div className="column hero">
        <img src="/icon.svg" alt="" width={56} height={56} />
        <h2 className="headline">{t("welcome.ask")}</h2>
        <p role="status">
          {searchable || pending ? t("welcome.ready", { count: searchable }) : t("welcome.nothingRead")}{" "}
          {pending > 0 && t("welcome.reading", { count: pending })}
        </p>
        {problems > 0 && (
          <button className="link" onClick={showProblems}>
            {t("welcome.problems", { count: problems })}
          </button>
        )}
        <Notices notices={notices} />
        <ModelSetup />
      </div>
    </div>
  );
}
