export type Language = "en" | "zh";
export type Theme = "system" | "light" | "dark";

/** What a menu item asks of the page. */
export type Command =
  | "newChat"
  | "research"
  | "addFolder"
  | "addFiles"
  | "search"
  | "library"
  | "settings"
  | "toggleSidebar"
  | "toggleInspector";

/** What the main process does for the page. */
export interface DesktopCalls {
  /** Empty when the user cancels. */
  pick(kind: "folders" | "files"): Promise<string[]>;
  showInFolder(path: string): Promise<void>;
  /** Makes the menus and the window's frame match the page. */
  setAppearance(appearance: { language: Language; theme: Theme }): Promise<void>;
}

/** What the preload script gives the page as `window.desktop`. A browser has none. */
export interface Desktop extends DesktopCalls {
  /** Asks for a port to the core. It comes as a window message, and again whenever the core has restarted. */
  connect(): void;
  pathOf(file: File): string;
  onCommand(listener: (command: Command) => void): void;
}
