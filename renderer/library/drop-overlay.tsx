import { useWindowEvent } from "@mantine/hooks";
import { t } from "i18next";
import { FolderDown } from "lucide-react";
import { useState } from "react";
import { notify } from "../core/client.js";
import { desktop } from "../core/transport.js";
import { addPaths, pickAndAdd } from "./actions.js";
import "./library.css";

const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");

/** The whole window takes dropped folders and files. */
export function DropOverlay() {
  const [isOver, setOver] = useState(false);
  useWindowEvent("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    setOver(true);
  });
  useWindowEvent("dragleave", ({ relatedTarget }) => relatedTarget || setOver(false));
  useWindowEvent("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    setOver(false);
    if (!desktop) return void pickAndAdd("folders");
    const paths = [...event.dataTransfer!.files].map((file) => desktop!.pathOf(file)).filter(Boolean);
    if (paths.length) void addPaths(paths);
    else notify(t("library.notOnDisk"));
  });
  if (!isOver) return null;
  return (
    <div className="drop-overlay">
      <FolderDown size={44} />
      {t("library.dropHere")}
    </div>
  );
}
