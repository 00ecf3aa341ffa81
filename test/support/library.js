import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { openLectern } from "../../src/api/lectern.js";
import { packagePath } from "../../src/base/package.js";
import { nodeHost } from "../../src/base/processes/node-host.js";

/** Settings that need no model and no server. */
export const KEYWORDS_ONLY = { embedder: "none", reranker: "none", vectorIndex: "scan" };

export const CLI = packagePath("dist/cli/main.js");

/** A folder that lasts as long as the test. */
export function tempFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "lectern-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** Writes `{ "relative/path": content }` into a folder. */
export function writeFiles(folder, files) {
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** A folder of documents, not yet added, and an empty library. `open` and `cli` both reach that library. */
export function workspace(files = {}, settings = KEYWORDS_ONLY) {
  const root = tempFolder();
  const [docs, data] = [join(root, "docs"), join(root, "data")];
  writeFiles(docs, files);
  writeFiles(data, { "settings.json": JSON.stringify(settings) });
  return {
    root,
    docs,
    data,
    open(options) {
      const lectern = openLectern({ host: nodeHost, folder: data, ...options });
      let closing;
      const close = () => (closing ??= lectern.close());
      onTestFinished(close);
      return { ...lectern, close };
    },
    cli: (args, { input = "", env } = {}) =>
      new Promise((resolve) => {
        const options = { env: { ...process.env, ...env }, maxBuffer: Infinity };
        const child = execFile(
          process.execPath,
          [CLI, "--data", data, ...args],
          options,
          (_, stdout, stderr) => resolve({ code: child.exitCode, stdout, stderr }),
        );
        child.stdin.on("error", () => {}).end(input);
      }),
  };
}

/** An open library that has indexed `files`. */
export async function libraryOf(files, settings) {
  const space = workspace(files, settings);
  const lectern = space.open();
  return { ...space, lectern, report: await lectern.call("add", { paths: [space.docs] }) };
}
