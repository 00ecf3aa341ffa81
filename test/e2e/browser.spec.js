import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "@playwright/test";
import { ask, button, expect, highlightedAt, indexed, LEASE, LIGHT, ROOT, test } from "./support.js";

const executablePath = () =>
  process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();

test("with no display, npm start serves the same app to a browser", async ({ space, model }) => {
  test.skip(process.platform !== "linux", "Only Linux can be without a display.");
  space.configure(LIGHT);
  space.write({ "lease.pdf": LEASE });
  const env = {
    ...process.env,
    DISPLAY: "",
    WAYLAND_DISPLAY: "",
    LECTERN_DATA: space.data,
    OLLAMA_HOST: model.host,
  };
  const start = spawn(process.execPath, [join(ROOT, "dist/electron/start.js")], { env });
  const [warning, invitation] = [start.stderr, start.stdout].map((input) =>
    once(createInterface({ input }), "line"),
  );
  const browser = await chromium.launch({ executablePath: executablePath() });
  try {
    expect((await warning)[0]).toContain("There is no display");
    const url = new URL((await invitation)[0].replace("Open ", ""));
    const page = await browser.newPage({ locale: "en-US" });
    await page.goto(url.origin);
    await expect(page.getByText(/The token is missing or wrong/)).toBeVisible();

    await page.goto("about:blank");
    await page.goto(url.href);
    await button(page, "Add folder").click();
    await page.getByRole("dialog").getByRole("textbox").fill(space.docs);
    await page.keyboard.press("Enter");
    await indexed(page, 4);
    expect(page.url()).not.toContain("token");

    model.replies.push("The rent is 1,577 euros a month.");
    await ask(page, "How much is the rent?");
    await page.reload();
    await button(page, "Source 1: lease.pdf").click();
    expect(await highlightedAt(page)).toBeCloseTo(196 / 792, 1);
  } finally {
    await browser.close();
    start.kill();
    await once(start, "close");
  }
});
