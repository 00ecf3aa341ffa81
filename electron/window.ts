import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { app, BrowserWindow, nativeTheme, type Rectangle, screen } from "electron";
import { packagePath } from "#core/base/package.js";
import { showContextMenu } from "./menu.js";
import { PAGE_URL } from "./security.js";

interface Place {
  bounds: Rectangle;
  maximized: boolean;
}

const placeFile = () => join(app.getPath("userData"), "place.json");

export function openWindow(): BrowserWindow {
  const place = lastPlace();
  const window = new BrowserWindow({
    width: 1280,
    height: 820,
    ...place?.bounds,
    minWidth: 640,
    minHeight: 480,
    title: "Lectern",
    icon: packagePath("dist/renderer/icon.png"),
    backgroundColor: nativeTheme.shouldUseDarkColors ? "#1c1e21" : "#ffffff",
    webPreferences: {
      preload: packagePath("dist/electron/preload.cjs"),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  });
  if (place?.maximized) window.maximize();
  window.on("close", () => savePlace({ bounds: window.getNormalBounds(), maximized: window.isMaximized() }));
  window.webContents.on("context-menu", (_, clicked) => showContextMenu(clicked));
  window.webContents.on("render-process-gone", (_, { reason }) => {
    if (reason !== "clean-exit" && reason !== "launch-failed") window.reload();
  });
  void window.loadURL(PAGE_URL);
  return window;
}

/** Undefined on a first run, and when the display that the window was on has gone. */
function lastPlace(): Place | undefined {
  try {
    const place = JSON.parse(readFileSync(placeFile(), "utf8")) as Place;
    const { x, y, width, height } = place.bounds;
    if (![x, y, width, height].every(Number.isInteger)) return undefined;
    const area = screen.getDisplayMatching(place.bounds).workArea;
    const isVisible =
      x < area.x + area.width && x + width > area.x && y < area.y + area.height && y + height > area.y;
    return isVisible ? { ...place, bounds: { x, y, width, height } } : undefined;
  } catch {
    return undefined;
  }
}

function savePlace(place: Place): void {
  try {
    writeFileSync(placeFile(), JSON.stringify(place));
  } catch {
    // A full disk must not keep the window from closing.
  }
}
