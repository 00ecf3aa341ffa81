// Leaves a picture of every screen in test-results.
import AxeBuilder from "@axe-core/playwright";
import { en } from "../../renderer/i18n/en.js";
import { zh } from "../../renderer/i18n/zh.js";
import {
  ask,
  button,
  drop,
  expect,
  highlightedAt,
  indexed,
  inspector,
  LEASE,
  LIGHT,
  questionBox,
  tab,
  test,
} from "./support.js";

const LOOKS = [
  { language: "en-US", texts: en, theme: "light", size: [1280, 820] },
  { language: "zh-CN", texts: zh, theme: "dark", size: [720, 560] },
];

for (const { language, texts, theme, size } of LOOKS)
  test(`no screen has a serious accessibility fault: ${language}, ${theme}, ${size[0]} wide`, async ({
    launch,
    space,
    model,
  }, info) => {
    space.configure(LIGHT);
    space.write({ "lease.pdf": LEASE, "broken.pdf": "%PDF-1.4 and nothing more", ".env": "KEY=1" });
    const models = model.models.splice(0);
    const { app, page } = await launch({ language, env: { OLLAMA_HOST: model.host } });
    await page.emulateMedia({ colorScheme: theme, reducedMotion: "reduce" });
    await app.evaluate(({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setSize(...size), size);

    async function check(name, sign) {
      await sign.first().waitFor();
      await page.screenshot({ path: info.outputPath(`${name}.png`), animations: "disabled" });
      const { violations } = await new AxeBuilder({ page })
        .setLegacyMode()
        .options({ preload: false, resultTypes: ["violations"] })
        .analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect
        .soft(
          serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
          name,
        )
        .toEqual([]);
      expect
        .soft(await page.evaluate(() => document.querySelector(".shell").scrollWidth - innerWidth), name)
        .toBe(0);
    }

    await check("welcome", page.getByText(texts.setup.title));
    model.models.push(...models);
    await drop(page, space.docs);
    await indexed(page, 4);
    await page.getByText(texts.setup.title).waitFor({ state: "hidden" });
    await questionBox(page).fill("@");
    await check("ready", page.getByRole("option"));

    model.replies.push({
      thinking: "The lease gives the rent.",
      text: "The rent is **1,577 euros** a month. The deposit for the mill is 9,000 euros.",
    });
    await ask(page, "How many euros is the rent?");
    await check("passages", inspector(page).getByRole("article"));
    await tab(page, texts.inspector.thoughts).click();
    await check("thoughts", page.getByTestId("raw-output"));
    await tab(page, texts.inspector.trace).click();
    await page.locator(".timeline").waitFor();
    for (const step of await page.locator(".step").all()) await step.click();
    await page.locator(".step").first().scrollIntoViewIfNeeded();
    await check("trace", page.locator(".rank-chart"));
    await button(page, texts.replay.title).click();
    await check("replay", page.getByText(texts.replay.same));
    await page.keyboard.press("Escape");
    await page.locator(".citation").first().click();
    await highlightedAt(page);
    await check("source", page.locator(".sheet"));

    await page.keyboard.press("ControlOrMeta+K");
    await page.getByRole("textbox", { name: texts.nav.search }).fill("住宿 euros");
    await check("search", page.getByRole("article"));
    await page.keyboard.press("ControlOrMeta+L");
    await page.getByRole("treeitem", { name: /差旅/ }).click();
    await check("library", page.locator(".line"));
    await page.keyboard.press("ControlOrMeta+,");
    await check("settings", page.getByText(texts.setup.another));
  });
