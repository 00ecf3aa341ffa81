import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Command } from "commander";
import { evenSample } from "../src/evaluation/metrics.js";
import { Store } from "../src/store/store.js";
import { layOut } from "./data-set.js";
import { LECTERN, run } from "./processes.js";
import { Generator } from "./scale/generator.js";
import { grow } from "./scale/library.js";
import { measure } from "./scale/measure.js";
import { figure, type Figures, printTable } from "./table.js";

const program = new Command("npm run bench:scale --")
  .argument("<set>", "a data set with queries, whose text and vectors the libraries imitate")
  .option("--sizes <passages>", "separated by commas", "10000,100000,1000000")
  .option("--keep <folder>", "keep the libraries there, and use those that are there already")
  .option("--queries <count>", "how many of the set's to time", "100")
  .option("--lancedb <folder>", "a project that has @lancedb/lancedb installed, to compare with")
  .parse();

const options = program.opts<{ sizes: string; keep?: string; queries: string; lancedb?: string }>();
if (!/^[1-9]\d*(,[1-9]\d*)*$/.test(options.sizes)) program.error("error: --sizes takes whole numbers");
if (!/^[1-9]\d*$/.test(options.queries)) program.error("error: --queries takes a whole number");
const sizes = options.sizes.split(",").map(Number);

const work = realpathSync(mkdtempSync(join(tmpdir(), "lectern-bench-")));
try {
  const { docs, queries: all } = layOut(program.args[0]!, work);
  if (!all.length) throw new Error(`${program.args[0]} has no queries.jsonl or questions.jsonl.`);
  const queries = evenSample(all, Number(options.queries));
  const home = resolve(options.keep ?? work);
  mkdirSync(home, { recursive: true });
  const seedFolder = join(home, "seed");
  if (!existsSync(seedFolder)) {
    await run(LECTERN, join(work, "indexing"), ["add", docs]);
    cpSync(join(work, "indexing"), seedFolder, { recursive: true });
  }
  const seed = new Store(seedFolder);
  const [generator, space] = [new Generator(seed), seed.vectors.servingSpace()!];
  seed.db.close();

  const columns: Figures[] = [];
  for (const size of sizes) {
    const folder = join(home, String(size));
    const bytes = await grow(folder, size, generator, space);
    console.error(`Measuring ${figure(size)} passages`);
    columns.push(await measure({ folder, bytes, generator, queries, lancedb: options.lancedb }));
  }
  console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`);
  console.log(`Text and vectors are generated from ${program.args[0]}; ${queries.length} of its queries.\n`);
  printTable(
    ["Passages", ...sizes.map(figure)],
    Object.keys(columns[0]!).map((name) => [name, ...columns.map((column) => figure(column[name]))]),
  );
} finally {
  rmSync(work, { recursive: true, force: true });
}
