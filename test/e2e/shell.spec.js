import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  ask,
  button,
  drop,
  expect,
  indexed,
  LIGHT,
  questionBox,
  ROOT,
  SANDBOX_ARGS,
  test,
} from "./support.js";

const processesOf = (app, name) =>
  app.evaluate(
    ({ app }, name) => app.getAppMetrics().flatMap((metrics) => (metrics.name === name ? metrics.pid : [])),
    name,
  );

/** An orphan that has ended may stay listed, as a zombie, until the system collects it. */
function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

test("the page is confined", async ({ launch, space, model }) => {
  space.configure(LIGHT);
  const { app, page } = await launch({ env: { OLLAMA_HOST: model.host } });
  page.removeAllListeners("console");
  const preferences = await app.evaluate(({ BrowserWindow, session }) => ({
    ...BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
    spellchecks: session.defaultSession.isSpellCheckerEnabled(),
  }));
  expect(preferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    spellchecks: false,
  });
  const outcome = await page.evaluate(async (url) => {
    document.head.append(
      Object.assign(document.createElement("script"), { textContent: "window.ran = true" }),
    );
    const fetched = await fetch(url, { mode: "no-cors" }).then(
      () => true,
      () => false,
    );
    const notifications = await Notification.requestPermission();
    location.href = url;
    await new Promise((resolve) => setTimeout(resolve, 500));
    return { ran: "ran" in window, fetched, notifications, url: location.href };
  }, `http://${model.host}/api/version`);
  expect(outcome).toEqual({ ran: false, fetched: false, notifications: "denied", url: "app://lectern/" });
});

test("a core that dies is replaced, its workers go with it, and the window carries on", async ({
  launch,
  space,
  model,
}) => {
  space.configure({ reranker: "none" });
  const { app, page } = await launch({ env: { OLLAMA_HOST: model.host } });
  await drop(page, space.docs);
  await indexed(page, 3);
  model.replies.push({ text: "Membership costs", end: "stall" });
  await questionBox(page).fill("What does membership cost?");
  await page.keyboard.press("Enter");
  await expect(page.locator(".answer")).toContainText("Membership");

  const workers = await processesOf(app, "Lectern worker");
  expect(workers).not.toEqual([]);
  process.kill((await processesOf(app, "Lectern core"))[0], "SIGKILL");
  await expect(page.getByRole("main").getByRole("alert")).toContainText("was restarted");
  await expect.poll(() => workers.filter(isRunning)).toEqual([]);

  model.replies.push("Membership costs 45 euros a year.");
  await button(page, "Try again").click();
  await expect(page.locator(".turn")).toContainText(/45 euros.*Matched to the source/s);
});

test("one instance runs, its menus work in the system's language, and its layout is remembered", async ({
  scripted,
  launch,
  space,
  model,
}) => {
  const { app, page } = await scripted({ language: "zh-CN" });
  model.replies.push("北京的住宿标准为每晚550元。");
  await expect(await ask(page, "北京的住宿标准是多少？")).toContainText("已与出处对应");

  const second = spawn(await app.evaluate(() => process.execPath), [ROOT, ...SANDBOX_ARGS], {
    env: { ...process.env, LECTERN_DATA: space.data },
    stdio: "ignore",
  });
  expect(await once(second, "exit")).toEqual([0, null]);
  expect(app.windows()).toHaveLength(1);

  await page.getByRole("separator").press("ArrowLeft");
  const label = await app.evaluate(({ BrowserWindow, Menu }) => {
    BrowserWindow.getAllWindows()[0].setSize(1100, 700);
    const item = Menu.getApplicationMenu().getMenuItemById("toggleSidebar");
    item.click();
    return item.label;
  });
  expect(label).toBe("侧栏");
  await expect(page.getByRole("navigation")).toBeHidden();
  const width = await page.getByRole("separator").getAttribute("aria-valuenow");
  await app.close();

  const again = await launch({ env: { OLLAMA_HOST: model.host } });
  await expect(again.page.getByRole("separator")).toHaveAttribute("aria-valuenow", width);
  await expect(again.page.getByRole("navigation")).toBeHidden();
  expect(await again.page.evaluate(() => innerWidth)).toBe(1100);
});

test("a library that cannot be opened is explained", async ({ launch, space }) => {
  space.configure(LIGHT);
  writeFileSync(
    join(space.data, "library.sqlite"),
    "This is not a database, though it is long enough to be taken for one.",
  );
  const { page } = await launch();
  await expect(page.getByRole("main")).toContainText(/The library cannot be opened.*library\.sqlite/s);
});
