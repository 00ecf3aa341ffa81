import { basename } from "node:path";
import { watchMemory } from "../processes.js";
import { millisecondsOf } from "../table.js";
import type { OpenDoor } from "./door.js";
import { all, dropAndIndex, has, launch, until } from "./electron.js";
import { TYPING_MS } from "./http.js";

/** A resync shows nothing when nothing has changed, so there is no end of it to time. */
export const openWindow: OpenDoor = async (library) => {
  const { app, page, ms: startMs } = await launch(library);
  const stopWatching = watchMemory(app.process().pid!);
  const goTo = (key: string) => page.keyboard.press(`ControlOrMeta+${key}`);
  const button = (name: string | RegExp) =>
    page.getByRole("button", { name, exact: typeof name === "string" });
  const time = (act: () => Promise<unknown>, condition: string) =>
    millisecondsOf(() => act().then(() => until(page, condition)));

  return {
    startMs,
    add: (folder) => dropAndIndex(page, folder),
    async remove() {
      await goTo("L");
      await page.getByRole("treeitem").first().hover();
      await button("Remove").click();
      const confirm = page.getByRole("dialog").getByRole("button", { name: "Remove", exact: true });
      await confirm.hover();
      return time(() => confirm.click(), has(".empty .drop-zone"));
    },
    async search(query, within) {
      await goTo("L");
      await goTo("K");
      const box = page.getByRole("textbox", { name: "Search", exact: true });
      await box.fill("");
      if (within) {
        await page.getByPlaceholder("The whole library").fill(basename(within));
        await page.getByRole("option").first().click();
      }
      await page.locator("main .empty").waitFor();
      await box.focus();
      // Without Enter, the search would wait for a pause in typing.
      const enter = () => page.keyboard.insertText(query).then(() => page.keyboard.press("Enter"));
      return time(enter, has("main article"));
    },
    async ask(question, isFollowUp) {
      if (!isFollowUp) await goTo("N");
      await page.locator(".composer textarea").fill(question);
      await page.waitForTimeout(TYPING_MS);
      const earlier = await page.locator(".turn").count();
      const enter = () => page.keyboard.press("Enter");
      const ms = await time(enter, `${all(".turn")}[${earlier}]?.querySelector(".answer, [role=alert]")`);
      await until(page, `!(${has(".turn[aria-busy]")})`, 200);
      return ms;
    },
    async openCitation() {
      const source = page.locator(".turn").last().locator(".source-chip").first();
      if (!(await source.count())) return false;
      await source.hover();
      return time(() => source.click(), has(".viewer .line, .viewer .text-layer *, .viewer img"));
    },
    async openChat({ title }) {
      await goTo("N");
      const entry = page.getByRole("navigation").getByRole("button", { name: title }).first();
      await entry.hover();
      return time(() => entry.click(), has(".turn .answer"));
    },
    async openTrace(file) {
      await goTo("N");
      const choosing = page.waitForEvent("filechooser");
      await button("Open a trace").click();
      const chooser = await choosing;
      return time(() => chooser.setFiles(file), has(".timeline .step"));
    },
    close: () => app.close().then(stopWatching),
  };
};
