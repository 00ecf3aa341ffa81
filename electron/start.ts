// `npm start`: opens the window or, where there can be none, serves the same page to a browser.
import { spawn } from "node:child_process";
import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { packagePath } from "#core/base/package.js";

/** Electron's path, or why it cannot run. Its package downloads it on first use. */
function findElectron(): { path: string } | { obstacle: string } {
  if (process.platform === "linux" && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    return { obstacle: "There is no display" };
  try {
    return { path: createRequire(import.meta.url)("electron") as string };
  } catch {
    return { obstacle: "Electron could not be downloaded (ELECTRON_MIRROR names another source)" };
  }
}

/** Resolves to whether the program ended well. */
function run(program: string, args: string[]): Promise<boolean> {
  // An editor's terminal may have set this, which would make Electron plain Node.
  const { ELECTRON_RUN_AS_NODE, ...env } = process.env;
  const child = spawn(program, args, { stdio: "inherit", env });
  let stopped = false;
  for (const signal of ["SIGINT", "SIGTERM"] as const)
    process.on(signal, () => (stopped = child.kill(signal)));
  return new Promise((resolve) =>
    child.once("error", () => resolve(false)).once("exit", (code) => resolve(stopped || code === 0)),
  );
}

async function serveInstead(obstacle: string): Promise<void> {
  console.error(`${obstacle}, so Lectern runs in your browser instead.`);
  if (!(await run(process.execPath, [packagePath("dist/cli/main.js"), "serve"]))) process.exitCode = 1;
}

/** Ubuntu 24.04 and later let Chromium make its sandbox only through a helper that belongs to root. */
function sandboxAdvice(electron: string): string {
  const helper = join(dirname(electron), "chrome-sandbox");
  const isUnprivileged = process.platform === "linux" && statSync(helper, { throwIfNoEntry: false })?.uid;
  return isUnprivileged
    ? ` (if its sandbox failed: sudo chown root "${helper}" && sudo chmod 4755 "${helper}")`
    : "";
}

const electron = findElectron();
if ("obstacle" in electron) await serveInstead(electron.obstacle);
else if (!(await run(electron.path, [packagePath("."), ...process.argv.slice(2)])))
  await serveInstead(`Electron stopped with an error${sandboxAdvice(electron.path)}`);
