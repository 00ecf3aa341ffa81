// The real read worker, except for files whose first word makes it misbehave as a parser or a scan would.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { read as realRead } from "../../dist/ingest/read-worker.js";

export * from "../../dist/ingest/read-worker.js";

/** `HANG` and `SCAN` are followed by the path of a file that signals to the test, or from it. */
export async function read(path, chunking, options) {
  const [command, signal] = readFileSync(path, "latin1").split("\n");
  if (command === "CRASH") process.kill(process.pid, "SIGKILL");
  if (command === "HANG") for (writeFileSync(signal, String(process.pid)); ;);
  const reading = await realRead(path, chunking, options);
  if (command !== "SCAN") return reading;
  if (!options.ocr) return { ...reading, content: { ...reading.content, sections: [], needsOcr: true } };
  while (!existsSync(signal)) await sleep(20);
  return reading;
}
