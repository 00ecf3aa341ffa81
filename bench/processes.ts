import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { packagePath } from "../src/base/package.js";

/** A program and its first arguments. It takes Lectern's `--data`, `add` and `search --batch`. */
export type Engine = string[];

export const LECTERN: Engine = [process.execPath, packagePath("dist/cli/main.js")];

/** Resident megabytes of a program with its workers, and of its Chroma. */
export type Memory = Record<"own" | "chroma", number>;

export interface Run {
  stdout: string;
  seconds: number;
  /** The most that was held at once. */
  peakMegabytes: Memory;
}

const SAMPLE_MS = 500;

/** Runs a command with `--json`, from a cold start to its exit. Throws if it fails. */
export async function run(engine: Engine, data: string, args: string[], input = ""): Promise<Run> {
  const start = performance.now();
  const child = spawn(engine[0]!, [...engine.slice(1), "--data", data, ...args, "--json"], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  child.stdin.end(input);
  const stopWatching = watchMemory(child.pid!);
  const ended = once(child, "exit").then(() => performance.now());
  const [stdout, end] = await Promise.all([text(child.stdout), ended]);
  const peakMegabytes = stopWatching();
  if (child.exitCode !== 0) throw new Error(`${[...engine, ...args].join(" ")} failed.`);
  return { stdout, seconds: (end - start) / 1000, peakMegabytes };
}

/** Returns the function that stops watching and gives the peak. */
export function watchMemory(root: number): () => Memory {
  const peak = { own: 0, chroma: 0 };
  const sample = async () => {
    const now = await usageOf(root);
    for (const part of ["own", "chroma"] as const) peak[part] = Math.max(peak[part], now[part]);
  };
  const timer = setInterval(() => void sample(), SAMPLE_MS);
  return () => (clearInterval(timer), peak);
}

/** Summed over a process and its descendants, which counts shared pages once for each. */
export async function usageOf(root: number): Promise<Memory & { pids: string[] }> {
  const { stdout } = await promisify(execFile)("ps", ["-A", "-ww", "-o", "pid=,ppid=,rss=,args="], {
    maxBuffer: Infinity,
  });
  const rows = stdout.split("\n").map((line) => line.trim().split(/\s+/));
  const sum = { own: 0, chroma: 0, pids: [] as string[] };
  const visit = ([pid, , kilobytes, ...args]: string[], inChroma: boolean) => {
    const isChroma = inChroma || args.some((arg) => arg.includes("chroma/server-worker"));
    sum[isChroma ? "chroma" : "own"] += Number(kilobytes) / 1024;
    sum.pids.push(pid!);
    for (const row of rows) if (row[1] === pid) visit(row, isChroma);
  };
  for (const row of rows) if (row[0] === String(root)) visit(row, false);
  return sum;
}

export const bytesIn = (folder: string): number =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .reduce((sum, entry) => sum + statSync(join(entry.parentPath, entry.name)).size, 0);
