/** Reads each format at a usual size and at ten times that. Fails if time or memory grows faster than the input. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { SAMPLES } from "../test/fixtures/samples.js";

const MEASURE = fileURLToPath(new URL("formats-measure.js", import.meta.url));
const GROWTH = 10;
/** Room for the garbage collector's timing. */
const TOLERANCE = 1.3;

interface Cost {
  milliseconds: number;
  megabytes: number;
}

/** Steps run in processes of their own, and this one stays small: on Linux a child starts with its parent's peak. */
const node = (...words: string[]): string => execFileSync(process.execPath, words).toString();

async function write(name: string, folder: string): Promise<void> {
  const { make, count } = SAMPLES.find((sample) => sample.name === name)!;
  for (const size of [1, count, count * GROWTH]) writeFileSync(join(folder, String(size)), await make(size));
}

function compare(only: string[]): void {
  const folder = mkdtempSync(join(tmpdir(), "lectern-formats-"));
  console.log("| File | Usual size | CPU ms | At ten times | Peak MB | At ten times |\n|-|-|-|-|-|-|");
  try {
    for (const { name, count, unit } of SAMPLES) {
      if (only.length && !only.includes(name)) continue;
      node(...process.execArgv, fileURLToPath(import.meta.url), "--write", name, folder);
      const costAt = (size: number) =>
        JSON.parse(node(MEASURE, name, join(folder, "1"), join(folder, String(size)))) as Cost;
      const [usual, large] = [costAt(count), costAt(count * GROWTH)];
      const cells = [
        name,
        `${count.toLocaleString("en")} ${unit}`,
        usual.milliseconds,
        large.milliseconds,
        usual.megabytes,
        large.megabytes,
      ];
      console.log(`| ${cells.join(" | ")} |`);
      if (
        large.milliseconds > usual.milliseconds * GROWTH * TOLERANCE ||
        large.megabytes > usual.megabytes * GROWTH
      ) {
        console.error(`The cost of ${name} grows faster than its size.`);
        process.exitCode = 1;
      }
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const words = process.argv.slice(2);
if (words[0] === "--write") await write(words[1]!, words[2]!);
else compare(words);
