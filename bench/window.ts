/** Times the real window: until it can be used, and its longest stalls. It needs a display, and Ollama with a model. */
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import type { Page } from "@playwright/test";
import { dropAndIndex, has, launch, until } from "./doors/electron.js";

const STARTS = 5;
const QUESTION = "How far did the tide rise on day 12, and which mooring was inspected?";

const { values: options } = parseArgs({
  options: {
    /** Indexed in place of generated notes. */
    folder: { type: "string" },
    files: { type: "string", default: "2000" },
    model: { type: "string", default: "" },
    embedder: { type: "string" },
    question: { type: "string", default: QUESTION },
  },
});

const root = mkdtempSync(join(tmpdir(), "lectern-window-"));
const data = join(root, "data");

function writeNotes(count: number): string {
  const folder = join(root, "notes");
  mkdirSync(folder);
  for (let n = 1; n <= count; n++) {
    const text = `On day ${n} the tide in the harbour rose ${n % 90} centimetres. Mooring ${n % 40} was inspected.`;
    writeFileSync(join(folder, `note ${n}.txt`), text);
  }
  return folder;
}

/** The longest that a timer in the page was kept waiting. */
async function longestStall(page: Page, work: () => Promise<unknown>): Promise<number> {
  await page.evaluate(`{
    let last = performance.now();
    globalThis.longest = 0;
    globalThis.timer = setInterval(() => {
      longest = Math.max(longest, performance.now() - last);
      last = performance.now();
    }, 4);
  }`);
  await work();
  return page.evaluate<number>("clearInterval(timer), longest");
}

async function medianStart(): Promise<number> {
  const times: number[] = [];
  while (times.length < STARTS) {
    const { app, ms } = await launch(data);
    times.push(ms);
    await app.close();
  }
  return times.sort((a, b) => a - b)[STARTS >> 1]!;
}

const report = (what: string, ms: number, target: number) =>
  console.log(`| ${what} | ${Math.round(ms)} | ${target} |`);

async function measureStalls(folder: string): Promise<void> {
  const { app, page } = await launch(data);
  try {
    const indexing = await longestStall(page, () => dropAndIndex(page, folder));
    report("Longest stall while indexing, library open", indexing, 50);

    await page.mouse.move(600, 400);
    const scrolling = await longestStall(page, async () => {
      for (let turn = 0; turn < 100; turn++)
        await page.mouse.wheel(0, 600).then(() => page.waitForTimeout(30));
    });
    report("Longest stall while scrolling the library", scrolling, 50);

    await page.keyboard.press("ControlOrMeta+N");
    await page.locator(".composer textarea").fill(options.question);
    const streaming = await longestStall(page, async () => {
      await page.keyboard.press("Enter");
      await until(page, has(".turn-footer, .turn [role=alert]"), 500);
    });
    report(
      `Longest stall while answering (${await page.locator("main .turn-model").innerText({ timeout: 1000 })})`,
      streaming,
      50,
    );
  } finally {
    await app.close();
  }
}

try {
  mkdirSync(data);
  writeFileSync(
    join(data, "settings.json"),
    JSON.stringify({ chatModel: options.model, embedder: options.embedder }),
  );
  console.log("| Window | ms | Target |\n|-|-|-|");
  report(`Until usable, empty library (median of ${STARTS})`, await medianStart(), 1500);
  await measureStalls(options.folder ? resolve(options.folder) : writeNotes(Number(options.files)));
  report(`Until usable, full library (median of ${STARTS})`, await medianStart(), 1500);
} finally {
  rmSync(root, { recursive: true, force: true, maxRetries: 5 });
}
