import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import { packagePath } from "../src/base/package.js";
import { folders } from "./folders.js";
import { indexing } from "./indexing.js";

const PARTS = ["indexing", "folders", "formats"] as const;
type Part = (typeof PARTS)[number];

const program = new Command("npm run bench --")
  .usage("[options] [set] [other engine's command...]")
  .argument("[set]", "a data set in BEIR's layout, or a folder of documents")
  .argument("[other...]", "a command that takes Lectern's --data, add and search --batch")
  .addOption(
    new Option("--part <name>", "the default is indexing if a set is given, else the others").choices(PARTS),
  )
  .option("--files <count>", "the size of the folders part", "10000")
  .passThroughOptions()
  .parse();

const [set, ...other] = program.args;
const { part, files } = program.opts<{ part?: Part; files: string }>();
if (part === "indexing" && !set) program.error("error: the indexing part needs a data set");
if (!/^[1-9]\d*$/.test(files)) program.error("error: --files takes a whole number");

const work = realpathSync(mkdtempSync(join(tmpdir(), "lectern-bench-")));
const parts: Record<Part, () => unknown> = {
  indexing: () => indexing(work, set!, other.length ? other : undefined),
  folders: () => folders(work, Number(files)),
  formats: () =>
    execFileSync(process.execPath, [...process.execArgv, packagePath("bench/formats.ts")], {
      stdio: "inherit",
    }),
};

console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`);
try {
  for (const name of part ? [part] : PARTS.filter((name) => (name === "indexing") === Boolean(set))) {
    console.log(`\n## ${name}\n`);
    await parts[name]();
  }
} finally {
  rmSync(work, { recursive: true, force: true });
}
