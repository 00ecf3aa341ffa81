import { _electron as electron, type Page } from "@playwright/test";
import { packagePath } from "../../src/base/package.js";

/** Usable means that the core has answered, and the page takes a folder or a question. Playwright's own start counts. */
export async function launch(library: string) {
  const startedAt = performance.now();
  const app = await electron.launch({
    args: [packagePath("."), "--lang=en-US", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
    env: { ...(process.env as Record<string, string>), LECTERN_DATA: library },
  });
  const page = await app.firstWindow();
  await page.waitForURL("app://lectern/", { waitUntil: "commit" });
  await until(page, has("main [data-start]"));
  return { app, page, ms: performance.now() - startedAt };
}

export const all = (selector: string): string => `document.querySelectorAll(${JSON.stringify(selector)})`;
export const has = (selector: string): string => `${all(selector)}.length > 0`;

/** Playwright's own waits look less and less often, and search the page at a cost that would count as a stall. */
export async function until(page: Page, condition: string, everyMs = 10): Promise<void> {
  await page.evaluate(`new Promise((resolve) => {
    const look = () => (${condition} ? resolve() : setTimeout(look, ${everyMs}));
    look();
  })`);
}

/** Drops a folder on the library's page, and gives the milliseconds until the last sign of indexing. */
export async function dropAndIndex(page: Page, folder: string): Promise<number> {
  await page.keyboard.press("ControlOrMeta+L");
  await until(page, has(".empty .drop-zone"));
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  const startedAt = performance.now();
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await session.send("Input.dispatchDragEvent", { type, x: 500, y: 300, data });
  await until(page, has(".library-footer"));
  // There is a moment between one task and the next.
  let busyAt = performance.now();
  for (; performance.now() - busyAt < 2000; await page.waitForTimeout(100))
    if (await page.evaluate(has(".indexing"))) busyAt = performance.now();
  return busyAt - startedAt;
}
