// Runs what `npm run package -- --dir` built on Linux.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { playing } from "../../support/roles.js";
import { calling } from "../../support/scripted-server.js";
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
  MODEL,
  ROOT,
  SANDBOX_ARGS,
  scanOf,
  test,
} from "../support.js";

const LOOPBACK = /^(127\.|::1$|::ffff:127\.)/;

/** Runs `use` on the packaged app, which must then quit whole, having reached nothing beyond loopback. */
async function withPackagedApp(space, env, use) {
  const [log, models] = [join(space.root, "calls.log"), join(space.root, "models")];
  // The fuses shut out the Node inspector that Playwright's Electron driver needs, so it is driven as a browser.
  const command = [
    join(ROOT, "release/linux-unpacked/lectern"),
    "--remote-debugging-port=0",
    "--lang=en-US",
    ...SANDBOX_ARGS,
  ];
  const tracing = [
    "--follow-forks",
    "--seccomp-bpf",
    "--trace=connect,sendto,sendmsg,sendmmsg",
    "--string-limit=0",
    `--output=${log}`,
  ];
  const app = spawn("strace", [...tracing, ...command], {
    env: { ...process.env, LECTERN_DATA: space.data, LECTERN_MODELS: models, ...env },
    stdio: ["ignore", "ignore", "pipe"],
    detached: true,
  });
  // strace ends only when every process that the app started has.
  const ended = once(app, "exit");
  try {
    let said = "";
    app.stderr.on("data", (text) => (said += text));
    await expect.poll(() => said).toMatch(/ws:\S+\s/);
    const [context] = (await chromium.connectOverCDP(/ws:\S+/.exec(said)[0])).contexts();
    const page = context.pages()[0] ?? (await context.waitForEvent("page"));
    await page.getByText("Drop a folder here").waitFor();
    await drop(page, space.docs);
    await use(page);
    await page.close();
    await expect.poll(() => app.exitCode).toBe(0);
  } finally {
    if (app.exitCode === null) process.kill(-app.pid, "SIGKILL");
    await ended;
  }

  const pattern = /_port=htons\((\d+)\).*?(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"/g;
  const reached = [...readFileSync(log, "utf8").matchAll(pattern)].map(([, port, address]) => ({
    address,
    port,
  }));
  expect(reached).not.toEqual([]);
  // A name that is looked up leaves the machine, even through a resolver on loopback.
  expect(reached.filter(({ address, port }) => !LOOPBACK.test(address) || port === "53")).toEqual([]);
  expect(existsSync(models)).toBe(false);
}

test("the packaged app reads, answers and quits with no download and no connection beyond loopback", async ({
  space,
}) => {
  space.configure(MODEL);
  space.write({
    "lease.pdf": LEASE,
    "notice.pdf": scanOf("Mooring fees are due before the end of January."),
  });
  await withPackagedApp(space, {}, async (page) => {
    await indexed(page, 5);
    await expect(await ask(page, "How much is the rent?")).toContainText("1,577");
    await expect(inspector(page).getByRole("article").first()).toContainText(/lease\.pdf.*Vector.*Reranked/s);
    await button(page, /^Source \d: lease\.pdf/)
      .first()
      .click();
    expect(await highlightedAt(page)).toBeCloseTo(196 / 792, 1);
    await button(page, "Settings").click();
    await expect(page.getByText("In use now: Chroma.")).toBeVisible();
  });
});

test("the packaged app runs code, loads a skill and exports a report as PDF", async ({ space, model }) => {
  space.configure(LIGHT);
  space.write({ "lease.pdf": LEASE, "sales.csv": "Region,Sales\nNorth,120\nSouth,340\nNorth,55" });
  const lastResult = () => model.requests.at(-1).messages.at(-1).content;
  await withPackagedApp(space, { OLLAMA_HOST: model.host }, async (page) => {
    await indexed(page, 5);
    const code = 'table("sales.csv").reduce((sum, row) => sum + row.Sales, 0)';
    model.replies.push(calling("run_code", { code }), "Total sales are 515.");
    await ask(page, "What are the total sales?");
    expect(lastResult()).toContain("515");

    await button(page, "New chat").click();
    model.replies.push(calling("use_skill", { name: "contract-review", file: "checklist.md" }), "Done.");
    await ask(page, "Use contract-review on the lease");
    expect(lastResult()).toContain("notice period");

    model.replies = playing({
      plan: () => JSON.stringify({ sections: [{ heading: "Rent", question: "What is the rent?" }] }),
      write: () => "The rent is 1,577 euros a month. It is payable in advance.",
    });
    await button(page, "Research").click();
    await page.getByRole("textbox", { name: "Topic" }).fill("Lease of the mill");
    await page.keyboard.press("Enter");
    await button(page, "Start research").click();
    await expect(page.getByRole("main").getByRole("status")).toContainText("Finished");
    // The system's dialog for saving cannot be answered from here, so the file is taken before it.
    await page.evaluate(`HTMLAnchorElement.prototype.click = () => {};
      URL.createObjectURL = (file) => void (globalThis.exported = file);`);
    await button(page, "Export").click();
    await page.getByRole("menuitem", { name: "PDF" }).click();
    await expect.poll(() => page.evaluate("globalThis.exported?.text()")).toMatch(/^%PDF[^]*FontFile/);
  });
});
