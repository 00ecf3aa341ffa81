import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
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

const SOURCES = {
  async "a tarball"(folder) {
    await run(ROOT, "npm", "pack", "--pack-destination", folder);
    return join(
      folder,
      readdirSync(folder).find((name) => name.endsWith(".tgz")),
    );
  },
  "a git URL": () => `git+${pathToFileURL(ROOT)}`,
};

for (const [name, make] of Object.entries(SOURCES))
  test(`installed from ${name}, lectern indexes and answers`, async ({ space }) => {
    test.slow();
    const { root, docs, data } = space;
    space.configure(MODEL);
    space.write({ "lease.pdf": LEASE });
    await run(
      root,
      "npm",
      "install",
      "--global",
      "--prefix",
      root,
      "--prefer-offline",
      "--no-audit",
      await make(root),
    );
    const lectern = async (...args) =>
      JSON.parse(await run(root, join(root, "bin/lectern"), "--data", data, "--json", ...args));

    expect((await lectern("add", docs)).embedded).toBeGreaterThan(0);
    const { answer, citations } = await lectern("ask", "How much is the rent?");
    expect(answer).toContain("1,577");
    expect(citations[0]).toMatchObject({ path: join(docs, "lease.pdf"), page: 2 });
  });
