import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import { packagePath } from "../src/base/package.js";
import { background } from "./background.js";
import { doors } from "./doors/doors.js";
import { folders } from "./folders.js";
import { sideBySide } from "./side-by-side.js";

const PARTS = ["side-by-side", "doors", "background", "folders", "formats"] as const;
type Part = (typeof PARTS)[number];

const program = new Command("npm run bench --")
  .usage("[options] [set] [other engine's command...]")
  .argument("[set]", "a data set in BEIR's layout, or a folder of documents (default: the samples)")
  .argument("[other...]", "a command that takes Lectern's --data, add, search --batch and ask --batch")
  .addOption(new Option("--part <name>", "run this one alone").choices(PARTS))
  .option("--model <name>", "the chat model; without one, answers are quotations")
  .option("--files <count>", "the size of the folders part", "10000")
  .passThroughOptions()
  .parse();

const [set = packagePath("samples"), ...other] = program.args;
const { part, model, files } = program.opts<{ part?: Part; model?: string; files: string }>();
if (!/^[1-9]\d*$/.test(files)) program.error("error: --files takes a whole number");

const parts: Record<Part, (work: string) => unknown> = {
  "side-by-side": (work) => sideBySide(work, set, model, other.length ? other : undefined),
  doors: (work) => doors(work, set, model ?? "none"),
  background: (work) => background(work, set),
  folders: (work) => folders(work, Number(files)),
  formats: () =>
    execFileSync(process.execPath, [...process.execArgv, packagePath("bench/formats.ts")], {
      stdio: "inherit",
    }),
};

console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`);
for (const name of part ? [part] : PARTS) {
  console.log(`\n## ${name}\n`);
  const work = realpathSync(mkdtempSync(join(tmpdir(), "lectern-bench-")));
  try {
    await parts[name](work);
  } finally {
    rmSync(work, { recursive: true, force: true, maxRetries: 5 });
  }
}
