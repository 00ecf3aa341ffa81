import { execFile } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, LEASE, MODEL, ROOT, test } from "../support.js";

// What `npm run` sets would tie these installs to the checkout.
const outside = Object.entries(process.env).filter(
  ([name]) => !/^npm_(package|lifecycle|config_(local_)?prefix)/.test(name),
);
const env = { ...Object.fromEntries(outside), ONNXRUNTIME_NODE_INSTALL: "skip" };
const run = async (cwd, program, ...args) => (await promisify(execFile)(program, args, { cwd, env })).stdout;

// One project takes both in turn, which spares fetching the dependencies twice.
test("installed from a tarball, and from a git URL, lectern indexes and answers", async ({ space }) => {
  test.slow();
  const { root, docs } = space;
  space.write({ "lease.pdf": LEASE });
  writeFileSync(join(root, "package.json"), "{}");
  const tarball = (await run(ROOT, "npm", "pack", "--silent", "--pack-destination", root))
    .trim()
    .split("\n")
    .at(-1);

  for (const source of [`./${tarball}`, `git+${pathToFileURL(ROOT)}`])
    await test.step(source, async () => {
      for (const path of [join(root, "node_modules/lectern"), space.data])
        rmSync(path, { recursive: true, force: true });
      space.configure({ ...MODEL, vectorIndex: "scan" });
      await run(root, "npm", "install", "--no-save", "--prefer-offline", "--no-audit", source);
      const lectern = async (...args) =>
        JSON.parse(
          await run(root, join(root, "node_modules/.bin/lectern"), "--data", space.data, "--json", ...args),
        );

      expect((await lectern("add", docs)).embedded).toBeGreaterThan(0);
      const { answer, citations } = await lectern("ask", "How much is the rent?");
      expect(answer).toContain("1,577");
      expect(citations[0]).toMatchObject({ path: join(docs, "lease.pdf"), page: 2 });
      expect(existsSync(join(root, "node_modules/lectern/dist/renderer/index.html"))).toBe(true);
    });
});
