import { contextBridge, ipcRenderer, webUtils } from "electron";
import type { Command, Desktop } from "./desktop.js";

// A port cannot cross the context bridge, but it can be posted.
ipcRenderer.on("core-port", ({ ports }) => window.postMessage("core-port", location.origin, ports));

contextBridge.exposeInMainWorld("desktop", {
  connect: () => ipcRenderer.send("connect"),
  pathOf: (file) => webUtils.getPathForFile(file),
  onCommand: (listener) => void ipcRenderer.on("command", (_, command: Command) => listener(command)),
  pick: (kind) => ipcRenderer.invoke("pick", kind),
  showInFolder: (path) => ipcRenderer.invoke("showInFolder", path),
  setAppearance: (appearance) => ipcRenderer.invoke("setAppearance", appearance),
} satisfies Desktop);
