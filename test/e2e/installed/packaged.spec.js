// Runs what `npm run package -- --dir` built on Linux.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import {
  ask,
  button,
  drop,
  expect,
  highlightedAt,
  indexed,
  inspector,
  LEASE,
  MODEL,
  ROOT,
  SANDBOX_ARGS,
  scanOf,
  test,
} from "../support.js";

const LOOPBACK = /^(127\.|::1$|::ffff:127\.)/;

test("the packaged app reads, answers and quits with no download and no connection beyond loopback", async ({
  space,
}) => {
  space.configure(MODEL);
  space.write({
    "lease.pdf": LEASE,
    "notice.pdf": scanOf("Mooring fees are due before the end of January."),
  });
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
    env: { ...process.env, LECTERN_DATA: space.data, LECTERN_MODELS: models },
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
    await indexed(page, 5);
    await expect(await ask(page, "How much is the rent?")).toContainText("1,577");
    await expect(inspector(page).getByRole("article").first()).toContainText(/lease\.pdf.*Vector.*Reranked/s);
    await button(page, /^Source \d: lease\.pdf/)
      .first()
      .click();
    expect(await highlightedAt(page)).toBeCloseTo(196 / 792, 1);
    await button(page, "Settings").click();
    await expect(page.getByText("In use now: Chroma.")).toBeVisible();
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
});
