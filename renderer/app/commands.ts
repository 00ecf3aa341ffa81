import { useHotkeys } from "@mantine/hooks";
import type { Command } from "../../electron/desktop.js";
import { desktop } from "../core/transport.js";
import { pickAndAdd } from "../library/actions.js";
import { openChat, openResearch, setUi, showView, type View } from "./state.js";

/** Below this width there is no room for three columns. */
export const NARROW = "(width < 1000px)";

/** Each view marks the field that it starts in. */
const focusView = () =>
  requestAnimationFrame(() => document.querySelector<HTMLElement>("main [data-start]")?.focus());

function goTo(view: View): void {
  showView(view);
  focusView();
}

export const commands: Record<Command, { key: string; run: () => void }> = {
  newChat: {
    key: "mod+N",
    run() {
      openChat(null);
      focusView();
    },
  },
  research: {
    key: "mod+E",
    run() {
      openResearch(null);
      focusView();
    },
  },
  addFolder: { key: "mod+O", run: () => void pickAndAdd("folders") },
  addFiles: { key: "mod+shift+O", run: () => void pickAndAdd("files") },
  search: { key: "mod+K", run: () => goTo("search") },
  library: { key: "mod+L", run: () => goTo("library") },
  settings: { key: "mod+,", run: () => goTo("settings") },
  toggleSidebar: {
    key: "mod+B",
    run: () =>
      setUi((ui) =>
        matchMedia(NARROW).matches ? { peeksSidebar: !ui.peeksSidebar } : { showsSidebar: !ui.showsSidebar },
      ),
  },
  toggleInspector: { key: "mod+I", run: () => setUi((ui) => ({ showsInspector: !ui.showsInspector })) },
};

desktop?.onCommand((command) => commands[command].run());

export function useShortcuts(): void {
  // No kind of field is exempt.
  useHotkeys(
    Object.values(commands).map(({ key, run }) => [key, run]),
    [],
  );
}
