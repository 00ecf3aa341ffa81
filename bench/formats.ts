/** Reads each format at a usual size and at ten times that. Fails if time or memory grows faster than the input. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readDocument } from "../src/documents/read.js";

const GROWTH = 10;
/** Room for the garbage collector's timing. */
const TOLERANCE = 1.3;

interface Cost {
  milliseconds: number;
  megabytes: number;
}

/** CPU time and the process's peak memory. A tiny file is read first, so that loading libraries is not timed. */
async function measure(name: string, warmUp: string, path: string): Promise<Cost> {
  await readDocument(readFileSync(warmUp), { name, ocr: true });
  const bytes = readFileSync(path);
  const before = process.cpuUsage();
  const { blocks } = await readDocument(bytes, { name, ocr: true });
  const { user, system } = process.cpuUsage(before);
  if (blocks.length === 0) throw new Error(`Nothing was read from ${name}.`);
  return {
    milliseconds: Math.round((user + system) / 1000),
    megabytes: Math.round(process.resourceUsage().maxRSS / 1024),
  };
}

function measureApart(...paths: string[]): Cost {
  const output = execFileSync(process.execPath, [
    ...process.execArgv,
    fileURLToPath(import.meta.url),
    "--measure",
    ...paths,
  ]);
  return JSON.parse(output.toString()) as Cost;
}

async function compare(only: string[]): Promise<void> {
  const { SAMPLES } = await import("../test/fixtures/samples.js");
  const folder = mkdtempSync(join(tmpdir(), "lectern-formats-"));
  console.log("| File | Usual size | CPU ms | At ten times | Peak MB | At ten times |\n|-|-|-|-|-|-|");
  try {
    for (const { name, count, unit, make } of SAMPLES) {
      if (only.length && !only.includes(name)) continue;
      const write = async (size: number) => {
        const path = join(folder, String(size));
        writeFileSync(path, await make(size));
        return path;
      };
      const warmUp = await write(1);
      const usual = measureApart(name, warmUp, await write(count));
      const large = measureApart(name, warmUp, await write(count * GROWTH));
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
if (words[0] === "--measure") console.log(JSON.stringify(await measure(words[1]!, words[2]!, words[3]!)));
else await compare(words);
