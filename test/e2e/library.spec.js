import { join } from "node:path";
import { lines, pdf } from "../fixtures/pdf.js";
import { ask, button, drop, expect, highlightedAt, inspector, LIGHT, scanOf, test } from "./support.js";

const item = (page, name) => page.getByRole("treeitem", { name });

test("search highlights as you type, filters, and marks the words on a scan", async ({ scripted, space }) => {
  space.write({ "notice.pdf": scanOf("Mooring fees are due before the end of January.") });
  const { page } = await scripted({}, 5);
  await page.keyboard.press("ControlOrMeta+K");
  await expect(page.getByRole("textbox", { name: "Search" })).toBeFocused();
  const results = page.getByRole("main").getByRole("article");

  await page.keyboard.type("deposits");
  await expect(results.locator("mark")).toHaveText(["deposit"]);
  await page.getByRole("textbox", { name: "Search" }).fill("住宿标准");
  await expect(results.first().locator("mark", { hasText: "住宿标准" })).toBeVisible();

  await page.getByRole("textbox", { name: "Search" }).fill("euros");
  await expect(results.filter({ hasText: "workshop-handbook.md" }).first()).toBeVisible();
  await page.getByPlaceholder("Any").locator("..").click();
  await page.getByRole("option", { name: "PDF", exact: true }).click();
  await expect(results).toHaveText([/lease\.pdf/]);

  await page.getByRole("textbox", { name: "Search" }).fill("mooring fees");
  await button(results, /notice\.pdf/).click();
  expect(await highlightedAt(page)).toBeCloseTo(190 / 1584, 1);
  expect(await highlightedAt(page, -1)).toBeCloseTo(790 / 1584, 1);
});

test("Enter searches without a pause, and an input method's unfinished letters are not searched for", async ({
  scripted,
}) => {
  const { page } = await scripted();
  await page.keyboard.press("ControlOrMeta+K");
  const box = page.getByRole("textbox", { name: "Search" });
  const marks = page.getByRole("main").locator("mark");
  const keyboard = await page.context().newCDPSession(page);
  await box.focus();
  await keyboard.send("Input.imeSetComposition", { text: "rent", selectionStart: 4, selectionEnd: 4 });
  await page.waitForTimeout(600);
  await expect(page.getByText("Search your documents")).toBeVisible();
  await keyboard.send("Input.insertText", { text: "住宿标准" });
  await expect(marks.first()).toContainText("住宿");

  // No pause ever ends.
  await page.evaluate(() => {
    const start = setTimeout;
    window.setTimeout = (work, ms) => (ms ? 1 : start(work));
  });
  await box.fill("deposits");
  await box.press("Enter");
  await expect(marks).toHaveText(["deposit"]);
});

test("the library explains problems, unlocks, excludes, and offers to clear quotations", async ({
  scripted,
  space,
  model,
}) => {
  space.write({
    "locked.pdf": pdf([lines(["The safe is behind the painting."], 72, 100)], { password: "sesame" }),
    "broken.pdf": "%PDF-1.4 and nothing more",
  });
  const { page } = await scripted();
  await button(page, "2 files could not be read").click();
  await expect(item(page, /broken\.pdf.*Try again.*Failed/)).toBeVisible();
  const dialog = page.getByRole("dialog");
  for (const password of ["wrong", "sesame"]) {
    await button(item(page, /locked\.pdf/), "Unlock").click();
    await dialog.getByLabel("Password").fill(password);
    await page.keyboard.press("Enter");
    await expect(page.getByRole("alert")).toContainText("does not open");
  }
  await expect(page.getByRole("treeitem")).toHaveCount(1);

  await page.getByText("All", { exact: true }).click();
  await item(page, /locked\.pdf/).click();
  await expect(page.locator(".text-layer")).toHaveText("The safe is behind the painting.");
  await inspector(page).getByText("Chunks").click();
  await expect(inspector(page).getByRole("article")).toHaveText(/1 \/ 1 · p\. 1.*The safe/);

  await item(page, /heat-pump/).click();
  await button(page, "Exclude").click();
  await button(item(page, /heat-pump.*Left out/), "Include").click();
  await button(dialog, "Include").click();
  await item(page, /heat-pump.*Ready/).click();
  await button(page, "Ask about this").click();
  model.replies.push("Error E07 means that the water pressure is too low.");
  await ask(page, "What does error E07 mean?");

  await button(page, /^Library/).click();
  await item(page, /^docs/).hover();
  await button(page, "Remove").click();
  await dialog.getByRole("checkbox", { name: /clear its quotations/ }).check();
  await button(dialog, "Remove").click();
  await expect(page.getByText("Drop a folder here")).toBeVisible();
  await button(page, "What does error E07 mean?").click();
  await page.locator(".source-chip").hover();
  await expect(
    page.getByRole("tooltip", { name: /This quotation was cleared.*no longer in the library/ }),
  ).toBeVisible();
});

test("a large folder can be paused, resumed and walked by keyboard", async ({ launch, space, model }) => {
  const count = 2000;
  space.configure(LIGHT);
  space.write(
    Object.fromEntries(
      Array.from({ length: count }, (_, i) => [`many/note ${i + 1}.txt`, `Note number ${i + 1}.`]),
    ),
  );
  const { page } = await launch({ env: { OLLAMA_HOST: model.host } });
  await drop(page, join(space.docs, "many"));
  await button(page, "Pause").click();
  await expect(page.getByText("Indexing is paused")).toBeVisible();
  await button(page, "Resume").click();
  await page.keyboard.press("ControlOrMeta+L");
  await expect(item(page, /^many 2,000 documents/)).toBeVisible();

  await page.getByRole("tree").press("End");
  await expect(page.getByRole("treeitem", { selected: true })).toContainText(`note ${count}.txt`);
  expect(await page.getByRole("treeitem").count()).toBeLessThan(50);
  await page.keyboard.press("Enter");
  await expect(inspector(page)).toContainText(`Note number ${count}.`);
  await page.keyboard.press("ArrowLeft");
  await expect(page.getByRole("treeitem", { selected: true })).toContainText("many");
  await page.keyboard.press("ArrowLeft");
  await expect(page.getByRole("treeitem")).toHaveCount(1);
});
