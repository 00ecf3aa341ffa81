import { readFileSync } from "node:fs";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { PDFParse } from "pdf-parse";
import { playing } from "../support/roles.js";
import { button, expect, highlightedAt, inspector, saved, tab, test } from "./support.js";

const RENT = { heading: "Rent", question: "What is the rent?" };
const WHEEL = { heading: "Wheel", question: "Who keeps the water wheel in repair?" };
const SPARE = { heading: "Spare", question: "How long does the agreement run?" };
const write = (question) =>
  /rent/.test(question)
    ? "The rent is 1,577 euros a month. It is payable in advance."
    : "The tenant keeps the water wheel in good repair.";

async function exported(app, page, path, [menu, format]) {
  await button(page, menu).click();
  return saved(app, path, () => page.getByRole("menuitem", { name: format }).click());
}

async function check(page, name) {
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ preload: false, resultTypes: ["violations"] })
    .analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  await page.screenshot({ path: test.info().outputPath(`${name}.png`) });
}

test("an edited outline runs, stops, resumes after a restart, and gives a report whose references open", async ({
  scripted,
  launch,
  model,
  space,
}) => {
  const plan = () => JSON.stringify({ sections: [WHEEL, SPARE, RENT] });
  model.replies = playing({
    plan,
    write: (question) => (/rent/.test(question) ? write(question) : { text: "The tenant", end: "stall" }),
  });
  let { app, page } = await scripted();
  await button(page, "Research").click();
  await page.getByRole("textbox", { name: "Topic" }).fill("Lease of the mill");
  await page.keyboard.press("Enter");

  const section = (n) => page.getByRole("group", { name: `Section ${n}` });
  await button(section(2), "Remove").click();
  await button(section(2), "Move up").click();
  await button(page, "Add a section").click();
  await section(3).getByRole("textbox", { name: "Heading" }).fill("Flood insurance");
  await check(page, "outline");
  await button(page, "Start research").click();

  const status = () => page.getByRole("main").getByRole("status");
  await expect(page.getByText("Not yet checked: The tenant")).toBeVisible();
  await expect(status()).toHaveText("Researching · 1 of 3 sections");
  await check(page, "running");
  await button(page, "Stop").click();
  await expect(status()).toHaveText("Stopped · 1 of 3 sections");
  await button(page, "Resume").click();
  await expect(page.getByText("Not yet checked: The tenant")).toBeVisible();
  await app.close();

  model.replies = playing({ write });
  ({ app, page } = await launch({ env: { OLLAMA_HOST: model.host } }));
  await expect(status()).toHaveText("Finished · 3 of 3 sections");
  await expect(page.getByRole("main").getByRole("heading", { level: 3 })).toHaveText([
    "Rent",
    "Wheel",
    "Flood insurance",
    "What the documents did not cover",
    "References",
  ]);
  await expect(page.getByRole("list", { name: "What the documents did not cover" })).toHaveText(
    "Flood insurance",
  );
  await expect(page.locator("blockquote")).toHaveCount(0);
  await tab(page, "Trace").click();
  await expect(inspector(page).getByText(/^writer · /)).toHaveCount(2);
  await button(page.getByRole("list", { name: "References" }), /lease\.pdf.*p\. 2/).click();
  expect(await highlightedAt(page)).toBeLessThan(0.5);
  await check(page, "report");
  expect(await exported(app, page, join(space.root, "report.md"), ["Export", "Markdown"])).toContain(
    "lease.pdf#page=2",
  );

  await button(page, "All research").click();
  await check(page, "start");
  await button(page, /^Lease of the mill/).click();
  await button(page, "Delete").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await expect(page.getByText("Your reports and tables will be kept here.")).toBeVisible();
});

test("in Chinese, every document is asked, and the table exports to CSV and to PDF", async ({
  scripted,
  model,
  space,
}) => {
  space.write({ "差旅.txt": "出差须知\n\n上海的住宿标准为每晚620元。" });
  model.replies = playing({ write: () => "上海的住宿标准为每晚620元。" });
  const { app, page } = await scripted({ language: "zh-CN" }, 5);
  await page.keyboard.press("Control+E");
  await page.getByText("逐份文档提问").click();
  await page.getByRole("textbox", { name: "向每份文档提的问题" }).fill("住宿标准是多少？");
  await button(page, "提问").click();
  await expect(page.getByRole("main").getByRole("status")).toHaveText("已完成 · 5 / 5 份文档");
  const row = page.getByRole("row", { name: /差旅\.txt/ });
  await expect(row).toContainText("上海的住宿标准为每晚620元。");
  await expect(page.getByRole("row", { name: /lease\.pdf/ })).toContainText("文档中没有找到相关内容。");
  await row.getByRole("button").last().click();
  await expect(inspector(page)).toContainText("出差须知");
  await check(page, "table");

  expect(await exported(app, page, join(space.root, "table.csv"), ["导出", "CSV"])).toContain(
    '"差旅.txt","上海的住宿标准为每晚620元。"',
  );
  const path = test.info().outputPath("table.pdf");
  await exported(app, page, path, ["导出", "PDF"]);
  const parser = new PDFParse({ data: readFileSync(path) });
  expect((await parser.getText()).text.replace(/\s/g, "")).toContain("差旅.txt上海的住宿标准为每晚620元。");
  await parser.destroy();
});
