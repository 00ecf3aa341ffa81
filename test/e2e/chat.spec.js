import { join } from "node:path";
import { ask, button, expect, inspector, LIGHT, questionBox, saved, tab, test } from "./support.js";

const RENT = "The rent is 1,577 euros a month.";

test("an answer is typeset, checked against its source, and cannot load anything", async ({
  scripted,
  model,
}) => {
  const { page } = await scripted();
  const requested = [];
  page.on("request", (request) => request.url().startsWith("app:") || requested.push(request.url()));
  const away = `http://${model.host}/away`;
  model.replies.push({
    thinking: "The lease gives the rent.",
    text: [
      `${RENT} The rent is 9,999 euros a month, payable in advance.`,
      "| Item | Cost |\n| --- | --- |\n| Rent | from $5 to $10 |",
      "```js\nconst rent = [1];\n```",
      "$$x^2$$",
      `![a chart](${away}) <img src="${away}" onerror="document.title = 'ran'"> [more](${away})`,
    ].join("\n\n"),
  });
  const turn = await ask(page, "How much is the rent?");

  await expect(turn.getByRole("cell", { name: /from \$5 to \$10/ })).toBeVisible();
  await expect(turn.locator("pre .hljs-keyword")).toHaveText("const");
  await expect(turn.locator(".katex")).toBeVisible();
  await expect(turn.locator(".answer")).toContainText("<img src=");
  await expect(turn.locator("img")).toHaveCount(0);
  await button(turn, "more").click();
  await expect(page.getByRole("dialog")).toContainText(away);
  await button(page, "Cancel").click();
  expect(requested).toEqual([]);

  const doubted = turn.locator(".doubted").first();
  await expect(doubted).toHaveText("The rent is 9,999 euros a month, payable in advance.");
  await doubted.hover();
  await expect(page.getByRole("tooltip", { name: /different number.*9,999/ })).toBeVisible();
  await button(turn, /^Source 1/)
    .first()
    .hover();
  await expect(page.getByRole("tooltip", { name: /lease\.pdf.*1,577 euros/ })).toBeVisible();

  await tab(page, "Thoughts").click();
  await expect(inspector(page).locator(".thoughts")).toHaveText("The lease gives the rent.");
  await expect(turn.locator(".answer")).not.toContainText("The lease gives");
});

test("an answer streams, stops, fails and is asked again", async ({ scripted, model }) => {
  const { page } = await scripted();
  const turn = page.locator(".turn");

  await questionBox(page).fill("How much is the rent?");
  await questionBox(page).dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await expect(questionBox(page)).toHaveValue("How much is the rent?");

  model.replies.push({ text: `${RENT} It is payable`, end: "stall" });
  await page.keyboard.press("Enter");
  await expect(turn).toContainText(RENT);
  await expect(inspector(page).getByRole("article").first()).toContainText("lease.pdf");
  await button(page, "Stop").click();
  await expect(turn).toContainText(/1,577.*Stopped/s);

  model.replies.push({ text: RENT, error: "the runner has died" });
  await button(page, "Answer again").click();
  await expect(turn.getByRole("alert")).toContainText("the runner has died");
  await expect(turn).toContainText(RENT);
  model.replies.push(RENT);
  await button(turn, "Try again").click();
  await expect(turn).toContainText("Matched to the source");

  model.replies.push("Late returns cost 2 euros a day for each tool.");
  await button(page, "Edit the question").click();
  await page.getByRole("textbox", { name: "Edit the question" }).fill("What do late returns cost?");
  await button(page, "Ask again").click();
  await button(turn, /^Source \d: workshop-handbook\.md/).click();
  await expect(inspector(page).locator(".viewer mark")).toHaveText(
    "Late returns cost 2 euros a day for each tool.",
  );
  await expect(turn).not.toContainText("1,577");
});

test("chats are limited with @, replayed, renamed, found, exported and deleted", async ({
  scripted,
  model,
  space,
}) => {
  const { app, page } = await scripted();
  model.replies = () => RENT;
  await questionBox(page).pressSequentially("@lea");
  await expect(page.getByRole("option")).toHaveText([/lease\.pdf/]);
  await page.keyboard.press("Enter");
  await ask(page, "How many euros is the rent a month?");
  await expect(inspector(page).getByRole("heading", { level: 3 })).toHaveText(["lease.pdf"]);

  const dialog = page.getByRole("dialog");
  await button(page, "Expected another passage?").click();
  await dialog.getByRole("textbox").fill("pensioners");
  await button(dialog, "Why not this passage?").first().click();
  await expect(dialog).toContainText(/It lies outside the folders.*It has: euros.*It lacks: rent/s);
  await button(dialog, "Close").click();

  await tab(page, "Trace").click();
  await button(page, "Replay").click();
  await expect(dialog).toContainText("Nothing differs");
  model.replies = () => "The rent is payable in advance.";
  await dialog.getByRole("combobox").click();
  await page.getByRole("option", { name: "scripted, live" }).click();
  await expect(dialog.locator("ins").first()).toContainText("payable");
  await button(dialog, "Close").click();

  const traceFile = join(space.root, "trace.json");
  await saved(app, traceFile, () => button(page, "Export as JSON").click());
  const markdown = await saved(app, join(space.root, "chat.md"), () =>
    button(page, "Export as Markdown").click(),
  );
  expect(markdown).toMatch(/1,577 euros[^]*lease\.pdf/);

  await button(page, "More actions").click();
  await page.getByRole("menuitem", { name: "Rename" }).click();
  await dialog.getByRole("textbox").fill("Mill <b>costs</b>");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Mill <b>costs</b>");
  const find = page.getByRole("searchbox", { name: "Find a chat" });
  await find.fill("penguins");
  await expect(page.getByText("No chat holds those words.")).toBeVisible();
  await find.fill("rent");
  await button(page, "More actions").click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await button(dialog, "Delete").click();
  await expect(page.getByText("What would you like to know?")).toBeVisible();

  const choosing = page.waitForEvent("filechooser");
  await button(page, "Open a trace").click();
  await (await choosing).setFiles(traceFile);
  await expect(inspector(page).getByTitle("How many euros is the rent a month?")).toBeVisible();
});

test("a refusal shows the nearest passages, memories can be seen, and a remote model needs consent", async ({
  scripted,
  model,
}) => {
  model.models.push({ name: "far", remote_host: "https://models.example" });
  const { page } = await scripted();
  model.replies = () => "The documents do not say.";
  const refusal = await ask(page, "Who painted the water wheel of Saturn's moon Titan?");
  await expect(refusal).toContainText(/The nearest passages.*lease\.pdf/s);

  await ask(page, "Remember that I live in Utrecht.");
  await button(page, "Settings").click();
  await expect(page.getByRole("main").getByText(/live in Utrecht/)).toBeVisible();
  await button(page, "Forget").click();
  await expect(page.getByText("Nothing is remembered yet.")).toBeVisible();

  const temperature = page.getByRole("textbox", { name: "Temperature" });
  await temperature.fill("7");
  await temperature.press("Enter");
  await expect(page.getByRole("alert")).toContainText("temperature");
  await expect(temperature).toHaveValue("0.1");

  await page.getByRole("combobox", { name: "Chat model" }).click();
  await page.getByRole("option", { name: /^far/ }).click();
  await expect(page.getByRole("dialog")).toContainText("https://models.example is not on this computer");
  await button(page, "Cancel").click();
  await button(page, "Allow models.example?").click();
  await button(page, "Allow").click();
  await button(page, "New chat").click();
  await expect(button(page, "Sending to models.example")).toBeVisible();
});

test("with no model it quotes, and offers one to pull, cancel and resume", async ({ scripted, model }) => {
  let finishPull;
  model.models = [];
  model.pulling = new Promise((resolve) => (finishPull = resolve));
  const { page } = await scripted();
  await expect(await ask(page, "How much is the rent?")).toContainText(/without a model.*1,577 euros/s);

  await button(page, "New chat").click();
  await expect(page.getByText(/A download of .* memory that is free/)).toBeVisible();
  await button(page, "Download").click();
  await expect(page.getByRole("progressbar")).toHaveAttribute("aria-valuenow", "60");
  await button(page, "Cancel").click();
  await button(page, "Resume").click();
  finishPull();
  await expect(page.getByText("Get a model to write answers")).toBeHidden();
  await expect(button(page, model.models[0].name)).toBeVisible();
});

test("files of one name are told apart, passages stay as an answer ends, and each question warms the model", async ({
  scripted,
  model,
  space,
}) => {
  space.write({
    "2023/fees.txt": "The mooring fee is 300 euros.",
    "2024/fees.txt": "The mooring fee is 340 euros.",
  });
  const { page } = await scripted({}, 6);
  const names = ["2023", "2024"].map((year) => join(year, "fees.txt"));
  const sorted = async (locator) => (await locator.allTextContents()).sort();

  await questionBox(page).fill("@fees");
  await expect.poll(() => sorted(page.getByRole("option").locator(".clip:not(.faint)"))).toEqual(names);
  await expect.poll(() => model.warmUps.length).toBe(1);

  model.replies.push({
    text: "The mooring fee is 300 euros. The mooring fee is 340 euros. It",
    end: "stall",
  });
  await questionBox(page).fill("What is the mooring fee?");
  await page.keyboard.press("Enter");
  await expect(page.locator(".answer")).toContainText("340 euros");
  const card = await inspector(page).getByRole("article").first().elementHandle();
  await button(page, "Stop").click();
  await expect(button(page, "Expected another passage?")).toBeVisible();
  expect(await card.evaluate((card) => card.isConnected)).toBe(true);
  expect(await sorted(inspector(page).getByRole("heading", { name: /fees/ }))).toEqual(names);
  await expect.poll(() => sorted(page.locator(".source-chip .clip:not(.faint)"))).toEqual(names);

  await questionBox(page).fill("Why");
  await expect.poll(() => model.warmUps.length).toBe(2);

  await button(page, /^Library/).click();
  await page.getByRole("searchbox", { name: "Find a file" }).fill("fees");
  await expect(page.getByRole("treeitem")).toContainText(names);
});

test("someone who chose to do without a model is not offered one", async ({ launch, space, model }) => {
  space.configure({ ...LIGHT, chatModel: "none" });
  const { page } = await launch({ env: { OLLAMA_HOST: model.host } });
  await button(page, "Settings").click();
  await expect(page.getByText("so answers are quotations")).toBeVisible();
  await expect(page.getByRole("combobox", { name: "Chat model" })).toHaveValue("No model");
  await expect(page.getByText("Get a model to write answers")).toBeHidden();
});
