import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createCanvas } from "@napi-rs/canvas";
import { test as base, _electron as electron, expect } from "@playwright/test";
import { lines, pdf } from "../fixtures/pdf.js";
import { scriptedServer } from "../support/scripted-server.js";

export { expect };

export const ROOT = resolve(import.meta.dirname, "../..");
export const CLI = join(ROOT, "dist/cli/main.js");

/** The model that CI gives its Ollama. */
export const MODEL = { chatModel: "smollm2-360m", temperature: 0 };
/** Needs no download and no Chroma, for tests that are about something else. */
export const LIGHT = { embedder: "none", reranker: "none", vectorIndex: "scan" };

/** Chromium refuses to start as root with its sandbox. */
export const SANDBOX_ARGS = process.getuid?.() === 0 ? ["--no-sandbox"] : [];

/** The rent is on its second page, in the upper half. */
export const LEASE = pdf([
  lines(["Lease of the mill", "This agreement runs for ten years from the first of May."], 72, 100),
  [
    lines(["The rent is 1,577 euros a month, payable in advance."], 72, 200),
    lines(["The tenant keeps the water wheel in good repair."], 72, 600),
  ],
]);

/** A PDF with no text of its own, and these words half way down. */
export function scanOf(words) {
  const canvas = createCanvas(1224, 1584);
  const context = Object.assign(canvas.getContext("2d"), { fillStyle: "white", font: "36px sans-serif" });
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.fillStyle = "black";
  context.fillText("Notice to all who keep a boat in the harbour.", 120, 200);
  context.fillText(words, 120, 800);
  return pdf([{ scan: { jpeg: canvas.toBuffer("image/jpeg"), width: canvas.width, height: canvas.height } }]);
}

function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

export const test = base.extend({
  /** A copy of the sample documents, and a place for an empty library. */
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  space: async ({}, use) => {
    const root = realpathSync(mkdtempSync(join(tmpdir(), "lectern-")));
    const [docs, data] = [join(root, "docs"), join(root, "data")];
    cpSync(join(ROOT, "samples"), docs, { recursive: true });
    const configure = (settings) => writeFiles(data, { "settings.json": JSON.stringify(settings) });
    await use({ root, docs, data, configure, write: (files) => writeFiles(docs, files) });
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  },

  /** Stands in for Ollama, for what the small real model cannot be made to do. */
  // eslint-disable-next-line no-empty-pattern
  model: async ({}, use) => {
    const server = await scriptedServer({
      models: [{ name: "scripted", capabilities: ["tools", "thinking"] }],
    });
    await use(server);
    await server.close();
  },

  /** The window on the samples and the lease, with the scripted model. */
  scripted: async ({ space, model, launch }, use) => {
    await use(async (options, documents = 4) => {
      space.configure(LIGHT);
      space.write({ "lease.pdf": LEASE });
      const opened = await launch({ env: { OLLAMA_HOST: model.host }, ...options });
      await drop(opened.page, space.docs);
      await indexed(opened.page, documents);
      return opened;
    });
  },

  /** Opens the real window on that library. Whatever the page throws, or its policy refuses, fails the test. */
  launch: async ({ space }, use, info) => {
    const [apps, faults] = [[], []];
    await use(async ({ env, language = "en-US", ...options } = {}) => {
      const app = await electron.launch({
        args: [ROOT, `--lang=${language}`, ...SANDBOX_ARGS],
        env: { ...process.env, LECTERN_DATA: space.data, LANGUAGE: language.replace("-", "_"), ...env },
        colorScheme: null,
        ...options,
      });
      apps.push(app);
      const page = await app.firstWindow();
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
      await page.getByRole("main").waitFor();
      return { app, page };
    });
    if (info.status !== "passed")
      await apps
        .at(-1)
        ?.windows()[0]
        ?.screenshot({ path: info.outputPath("failed.png") });
    for (const app of apps) await app.close();
    expect(faults).toEqual([]);
  },
});

/** Drags files in from outside, as the system does. */
export async function drop(page, ...files) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, x: 500, y: 300, data });
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: typeof name === "string" });
export const inspector = (page) => page.getByRole("complementary");
export const tab = (page, name) => page.getByRole("tab", { name });
export const questionBox = (page) => page.getByRole("textbox", { name: /^(Question|问题)$/ });

export async function indexed(page, documents) {
  await expect(
    page.getByText(new RegExp(`^${documents} (documents? (is|are) ready\\.|份文档已就绪。)\\s*$`)),
  ).toBeVisible();
  await expect(page.getByRole("region", { name: /Indexing|正在索引/ })).toBeHidden();
}

/** Where the viewer's nth highlight lies, as a share of the page's height. */
export async function highlightedAt(page, nth = 0) {
  const mark = await page.locator(".highlights mark").nth(nth).boundingBox({ timeout: 90_000 });
  const sheet = await page.locator(".sheet").boundingBox();
  return (mark.y + mark.height / 2 - sheet.y) / sheet.height;
}

/** Answers the next of the system's dialogs for saving, and gives what was saved. */
export async function saved(app, path, click) {
  const done = app.evaluate(
    ({ session }, path) =>
      new Promise((resolve) =>
        session.defaultSession.once("will-download", (_, item) =>
          item.once("done", () => resolve()).setSavePath(path),
        ),
      ),
    path,
  );
  await click();
  await done;
  return readFileSync(path, "utf8");
}

/** Returns the turn, once it is answered. */
export async function ask(page, question) {
  const turn = page.locator(".turn:not([aria-busy])", {
    has: page.locator(".bubble", { hasText: question }),
  });
  await questionBox(page).fill(question);
  await page.keyboard.press("Enter");
  await turn.waitFor({ timeout: 180_000 });
  return turn;
}
