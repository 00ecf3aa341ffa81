import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { packagePath } from "../src/base/package.js";

/** A program and its first arguments. It takes Lectern's `--data`, `add` and `search --batch`. */
export type Engine = string[];

export const LECTERN: Engine = [process.execPath, packagePath("dist/cli/main.js")];

export interface Run {
  stdout: string;
  seconds: number;
  /** The most that the command and its workers held at once, and the same for its Chroma. */
  peakMegabytes: { own: number; chroma: number };
}

const SAMPLE_MS = 500;

/** Runs a command with `--json`, from a cold start to its exit. Throws if it fails. */
export async function run(engine: Engine, data: string, args: string[], input = ""): Promise<Run> {
  const start = performance.now();
  const child = spawn(engine[0]!, [...engine.slice(1), "--data", data, ...args, "--json"], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  child.stdin.end(input);
  const peakMegabytes = { own: 0, chroma: 0 };
  const sample = async () => {
    for (await sleep(SAMPLE_MS); child.exitCode === null && !child.signalCode; await sleep(SAMPLE_MS)) {
      const now = await megabytesOf(child.pid!);
      for (const part of ["own", "chroma"] as const)
        peakMegabytes[part] = Math.max(peakMegabytes[part], now[part]);
    }
  };
  const ended = once(child, "exit").then(() => performance.now());
  const [stdout, end] = await Promise.all([text(child.stdout), ended, sample()]);
  if (child.exitCode !== 0) throw new Error(`${[...engine, ...args].join(" ")} failed.`);
  return { stdout, seconds: (end - start) / 1000, peakMegabytes };
}

/** Resident memory summed over a process and its descendants, which counts shared pages once for each. */
async function megabytesOf(root: number): Promise<Run["peakMegabytes"]> {
  const { stdout } = await promisify(execFile)("ps", ["-A", "-ww", "-o", "pid=,ppid=,rss=,args="], {
    maxBuffer: Infinity,
  });
  const rows = stdout.split("\n").map((line) => line.trim().split(/\s+/));
  const sum = { own: 0, chroma: 0 };
  const visit = ([pid, , kilobytes, ...args]: string[], inChroma: boolean) => {
    const isChroma = inChroma || args.some((arg) => arg.includes("chroma/server-worker"));
    sum[isChroma ? "chroma" : "own"] += Number(kilobytes) / 1024;
    for (const row of rows) if (row[1] === pid) visit(row, isChroma);
  };
  for (const row of rows) if (row[0] === String(root)) visit(row, false);
  return sum;
}

export const bytesIn = (folder: string): number =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .reduce((sum, entry) => sum + statSync(join(entry.parentPath, entry.name)).size, 0);
