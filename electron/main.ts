import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { app, type BrowserWindow, dialog, ipcMain, Menu, nativeTheme, shell } from "electron";
import { libraryFolder } from "#core/settings/locations.js";
import { Supervisor } from "./core/supervisor.js";
import type { DesktopCalls } from "./desktop.js";
import { setMenu } from "./menu.js";
import { confineEveryPage, isOurPage, servePage } from "./security.js";
import { openWindow } from "./window.js";

// The window's layout names chats and folders, so it is kept with their library. So is the one-instance lock.
const profile = join(libraryFolder(), "window");
mkdirSync(profile, { recursive: true, mode: 0o700 });
app.setPath("userData", profile);

if (app.isPackaged) process.env.LECTERN_BUNDLED_MODELS = join(process.resourcesPath, "models");

if (app.requestSingleInstanceLock()) {
  confineEveryPage();
  // The page asks for a menu in its own language.
  Menu.setApplicationMenu(null);
  void app.whenReady().then(run);
} else app.quit();

function run(): void {
  let window: BrowserWindow | undefined;
  const connectPage = () => window?.webContents.postMessage("core-port", null, [supervisor.connect()]);
  const supervisor = new Supervisor({
    restarted: connectPage,
    gaveUp() {
      const advice = 'Run "lectern doctor" in a terminal to find the cause. Your library is kept.';
      dialog.showErrorBox("Lectern's core keeps stopping", advice);
      app.quit();
    },
  });

  function show(): BrowserWindow {
    window ??= openWindow().once("closed", () => (window = undefined));
    if (window.isMinimized()) window.restore();
    window.focus();
    return window;
  }

  ipcMain.on("connect", ({ senderFrame }) => isOurPage(senderFrame) && connectPage());
  answerPage({
    async pick(kind) {
      const opens = kind === "folders" ? "openDirectory" : "openFile";
      return (await dialog.showOpenDialog(show(), { properties: [opens, "multiSelections"] })).filePaths;
    },
    showInFolder: (path) => shell.showItemInFolder(path),
    setAppearance({ language, theme }) {
      nativeTheme.themeSource = theme;
      setMenu(language, (command) => show().webContents.send("command", command));
    },
  });

  app.on("second-instance", show);
  app.on("activate", show);
  app.on("window-all-closed", () => process.platform === "darwin" || app.quit());
  app.once("will-quit", (event) => {
    event.preventDefault();
    void supervisor.close().finally(() => app.exit());
  });
  servePage();
  show();
}

type Answers = {
  [Name in keyof DesktopCalls]: (
    ...input: Parameters<DesktopCalls[Name]>
  ) => ReturnType<DesktopCalls[Name]> | Awaited<ReturnType<DesktopCalls[Name]>>;
};

function answerPage(answers: Answers): void {
  for (const [name, answer] of Object.entries(answers))
    ipcMain.handle(name, ({ senderFrame }, input) =>
      isOurPage(senderFrame) ? answer(input as never) : undefined,
    );
}
