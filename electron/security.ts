import { app, protocol, session, shell, type WebContents, type WebFrameMain } from "electron";
import { pageAsset } from "#core/http/assets.js";

export const PAGE_URL = "app://lectern/";

export const isOurPage = (frame: WebFrameMain | null): boolean => frame?.url.startsWith(PAGE_URL) ?? false;

/** To be called before the app is ready. */
export function confineEveryPage(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: "app", privileges: { standard: true, secure: true, supportFetchAPI: true, codeCache: true } },
  ]);
  app.on("web-contents-created", (_, contents) => confine(contents));
}

/** The page gets its own files, the clipboard to write to, and nothing else. */
export function servePage(): void {
  protocol.handle("app", async ({ url }) => {
    const asset = url.startsWith(PAGE_URL) ? await pageAsset(new URL(url).pathname) : undefined;
    return asset ? new Response(asset.body, { headers: asset.headers }) : new Response(null, { status: 404 });
  });
  const { defaultSession } = session;
  // The spellchecker would download its dictionaries.
  defaultSession.setSpellCheckerEnabled(false);
  defaultSession.setSpellCheckerLanguages([]);
  const isAllowed = (permission: string) => permission === "clipboard-sanitized-write";
  defaultSession.setPermissionRequestHandler((_, permission, answer) => answer(isAllowed(permission)));
  defaultSession.setPermissionCheckHandler((_, permission) => isAllowed(permission));
  defaultSession.webRequest.onBeforeRequest(({ url }, answer) =>
    answer({ cancel: !/^(app|blob|data|devtools):/.test(url) }),
  );
}

function confine(contents: WebContents): void {
  contents.on("will-navigate", (event) => event.preventDefault());
  contents.on("will-attach-webview", (event) => event.preventDefault());
  contents.setWindowOpenHandler(({ url }) => {
    if (/^https?:\/\//.test(url)) void shell.openExternal(url);
    return { action: "deny" };
  });
}
