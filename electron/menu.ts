import { type ContextMenuParams, Menu, type MenuItemConstructorOptions as Item } from "electron";
import type { Command, Language } from "./desktop.js";

const en = {
  fileMenu: "File",
  newChat: "New Chat",
  addFolder: "Add Folder…",
  addFiles: "Add Files…",
  settings: "Settings",
  close: "Close Window",
  quit: "Quit",
  editMenu: "Edit",
  undo: "Undo",
  redo: "Redo",
  cut: "Cut",
  copy: "Copy",
  paste: "Paste",
  selectAll: "Select All",
  viewMenu: "View",
  research: "Research",
  search: "Search",
  library: "Library",
  toggleSidebar: "Sidebar",
  toggleInspector: "Inspector",
  zoomIn: "Zoom In",
  zoomOut: "Zoom Out",
  resetZoom: "Actual Size",
  togglefullscreen: "Full Screen",
  windowMenu: "Window",
  help: "Help",
  about: "About Lectern",
  toggleDevTools: "Developer Tools",
};

const zh: typeof en = {
  fileMenu: "文件",
  newChat: "新对话",
  addFolder: "添加文件夹…",
  addFiles: "添加文件…",
  settings: "设置",
  close: "关闭窗口",
  quit: "退出",
  editMenu: "编辑",
  undo: "撤销",
  redo: "重做",
  cut: "剪切",
  copy: "复制",
  paste: "粘贴",
  selectAll: "全选",
  viewMenu: "视图",
  research: "研究",
  search: "搜索",
  library: "资料库",
  toggleSidebar: "侧栏",
  toggleInspector: "检查器",
  zoomIn: "放大",
  zoomOut: "缩小",
  resetZoom: "实际大小",
  togglefullscreen: "全屏",
  windowMenu: "窗口",
  help: "帮助",
  about: "关于 Lectern",
  toggleDevTools: "开发者工具",
};

let labels = en;

const separator: Item = { type: "separator" };
const role = (role: Item["role"] & keyof typeof en, submenu?: Item[]): Item => ({
  role,
  label: labels[role],
  ...(submenu && { submenu }),
});
const editing = () => [role("cut"), role("copy"), role("paste"), role("selectAll")];

export function setMenu(language: Language, send: (command: Command) => void): void {
  labels = { en, zh }[language];
  // The page handles these keys itself, as it must in a browser. The menu only shows them.
  const command = (id: Command, key: string): Item => ({
    id,
    label: labels[id],
    accelerator: `CmdOrCtrl+${key}`,
    registerAccelerator: false,
    click: () => send(id),
  });
  const isMac = process.platform === "darwin";
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(isMac ? [{ role: "appMenu" } as const] : []),
      role("fileMenu", [
        command("newChat", "N"),
        separator,
        command("addFolder", "O"),
        command("addFiles", "Shift+O"),
        separator,
        command("settings", ","),
        separator,
        role(isMac ? "close" : "quit"),
      ]),
      role("editMenu", [role("undo"), role("redo"), separator, ...editing()]),
      role("viewMenu", [
        command("research", "E"),
        command("search", "K"),
        command("library", "L"),
        separator,
        command("toggleSidebar", "B"),
        command("toggleInspector", "I"),
        separator,
        role("zoomIn"),
        role("zoomOut"),
        role("resetZoom"),
        role("togglefullscreen"),
      ]),
      ...(isMac ? [role("windowMenu")] : []),
      role("help", [role("about"), role("toggleDevTools")]),
    ]),
  );
}

export function showContextMenu({ isEditable, selectionText }: ContextMenuParams): void {
  if (isEditable || selectionText) Menu.buildFromTemplate(isEditable ? editing() : [role("copy")]).popup();
}
