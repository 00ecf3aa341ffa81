import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { CLI, libraryOf } from "../support/library.js";

// With models and Chroma running, closing takes long enough for the remaining lines to be read.
test("a signal ends a batch without failing the lines that are left", async () => {
  const { data, lectern } = await libraryOf({ "a.txt": "The ferry leaves at noon." }, {});
  await lectern.close();
  const batch = spawn(process.execPath, [
    CLI,
    "--data",
    data,
    "ask",
    "--batch",
    "--json",
    "--model",
    "smollm2-360m",
  ]);
  const errors = text(batch.stderr);
  batch.stdin.on("error", () => {}).write('{"query": "When does the ferry leave?"}\n'.repeat(200));
  await once(batch.stdout, "data");
  batch.kill("SIGTERM");
  batch.stdout.resume();
  expect(await once(batch, "exit")).toEqual([143, null]);
  expect(await errors).toBe("");
});
