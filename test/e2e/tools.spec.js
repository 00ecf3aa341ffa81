import { join } from "node:path";
import { createCanvas } from "@napi-rs/canvas";
import { calling } from "../support/scripted-server.js";
import { ask, button, expect, inspector, questionBox, ROOT, test } from "./support.js";

const EVERYTHING = join(ROOT, "node_modules/@modelcontextprotocol/server-everything/dist/index.js");

test("a server is added, its call is approved, code shows in the trace, and a picture is pasted", async ({
  scripted,
  model,
  space,
}) => {
  space.write({ "sales.csv": "Region,Sales\nNorth,120\nSouth,340\nNorth,55" });
  model.models.push({ name: "seeing", capabilities: ["vision"] });
  const { app, page } = await scripted({}, 5);

  await button(page, "Settings").click();
  await expect(page.getByRole("switch", { name: /contract-review/ })).toBeChecked();
  await button(page, "Add MCP servers").click();
  const json = page.getByRole("textbox", { name: "Their JSON" });
  await json.fill('{"mcpServers": {"everything": {}}}');
  await button(page, "Add and start").click();
  await expect(page.getByRole("dialog")).toContainText('give either a "command" or a "url"');
  await json.fill(
    JSON.stringify({ mcpServers: { everything: { command: process.execPath, args: [EVERYTHING] } } }),
  );
  await button(page, "Add and start").click();
  await expect(page.getByRole("group", { name: "everything" })).toContainText(/\d+ tools/);

  await button(page, "New chat").click();
  const echoes = ["first", "<b>hello</b>"].flatMap(
    (message) => calling("everything__echo", { message }).calls,
  );
  model.replies.push({ calls: echoes }, "Echo: hello");
  const asking = ask(page, "Echo hello");
  const card = page.getByRole("region", { name: "Allow a call to everything__echo?" });
  await expect(page.getByRole("navigation").getByRole("img", { name: /Allow a call/ })).toBeVisible();
  await button(card, "Allow once").click();
  await expect(card).toContainText('"message": "<b>hello</b>"');
  // The second half of a double click.
  await button(card, "Allow once").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await button(card, "Always allow this tool").click();
  await expect(button(await asking, "everything__echo")).toBeVisible();
  await button(page, "Settings").click();
  await button(page, "Ask me again").click();
  await expect(page.getByText("is always allowed")).toBeHidden();

  await button(page, "New chat").click();
  const code = 'const rows = table("sales.csv");\nrows.reduce((sum, row) => sum + row.Sales, 0)';
  model.replies.push(calling("run_code", { code }), "Total sales are 515.");
  const turn = await ask(page, "What are the total sales?");
  await expect(turn).toContainText("Matched to the source");
  await button(turn, "run_code").click();
  await button(inspector(page), /^Tool/).click();
  await expect(inspector(page).locator(".hljs-keyword")).toHaveText("const");
  await expect(inspector(page).locator(".code")).toContainText("3 rows.\n515");

  await button(page, "New chat").click();
  const png = createCanvas(80, 60).toDataURL();
  await questionBox(page).fill("What is this?");
  await app.evaluate(({ clipboard, nativeImage, BrowserWindow }, png) => {
    clipboard.writeImage(nativeImage.createFromDataURL(png));
    BrowserWindow.getAllWindows()[0].webContents.paste();
  }, png);
  await expect(page.getByText("This model cannot see pictures")).toBeVisible();
  await expect(button(page, "Send")).toBeDisabled();
  await button(page, /scripted/).click();
  await page.getByRole("menuitem", { name: /seeing/ }).click();
  await expect(button(page, "Send")).toBeEnabled();
  model.replies.push("It is blank.");
  await expect((await ask(page, "What is this?")).getByRole("img", { name: "image.png" })).toHaveJSProperty(
    "naturalWidth",
    160,
  );
  expect(model.requests.at(-1).messages.at(-1).images).toHaveLength(1);
});
