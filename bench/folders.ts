import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { type Lectern, openLectern } from "../src/api/lectern.js";
import { nodeHost } from "../src/base/processes/node-host.js";
import { LECTERN, run } from "./processes.js";
import { figure, printColumns } from "./table.js";

const FILES_A_FOLDER = 100;
/** About the text of a 600-page PDF. */
const LONG_DOCUMENT_PARAGRAPHS = 3000;

/** A paragraph of a passage's length. Its words are as unevenly common as a language's. */
function paragraph(seed: number): string {
  let state = seed + 1;
  const word = () =>
    `w${Math.floor(50_000 ** ((state = (state * 48_271) % 0x7fffffff) / 0x7fffffff)).toString(36)}`;
  return Array.from({ length: 6 }, () => `The ${Array.from({ length: 10 }, word).join(" ")}.`).join(" ");
}

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** What a folder of many small files costs to add, recheck, follow and remove. Keywords only: the embedder has its own part. */
export async function folders(work: string, count: number): Promise<void> {
  const columns: Record<string, Record<string, number>> = {};
  for (const size of [Math.ceil(count / 10), count])
    columns[`${figure(size)} files`] = await measure(join(work, `files-${size}`), size);
  printColumns(columns);
}

async function measure(work: string, count: number): Promise<Record<string, number>> {
  const [docs, data] = [join(work, "docs"), join(work, "data")];
  for (let i = 0; i < count; i++)
    write(join(docs, String(Math.floor(i / FILES_A_FOLDER)), `${i}.txt`), paragraph(i));
  write(join(data, "settings.json"), JSON.stringify({ embedder: "none", reranker: "none" }));
  const added = await run(LECTERN, data, ["add", docs]);
  const rechecked = await run(LECTERN, data, ["sync"]);
  const figures: Record<string, number> = {
    "Add, s": added.seconds,
    "Peak memory, MB": added.peakMegabytes.own,
    "Recheck unchanged, s": rechecked.seconds,
  };

  const lectern = openLectern({ host: nodeHost, folder: data, watch: true });
  const time = async (name: string, work: () => Promise<unknown>) => {
    const [stalls, start] = [monitorEventLoopDelay(), performance.now()];
    stalls.enable();
    await work();
    stalls.disable();
    figures[`${name}, s`] = (performance.now() - start) / 1000;
    figures[`${name}: longest stall, ms`] = stalls.max / 1e6;
  };
  const long = Array.from({ length: LONG_DOCUMENT_PARAGRAPHS }, (_, i) => paragraph(count + i)).join("\n\n");
  try {
    await lectern.call("sync", {});
    await time("A small edit shows", () => save(lectern, join(docs, "0", "0.txt"), "", "aardvark"));
    await time("A long document shows", () => save(lectern, join(docs, "long.txt"), long, "bittern"));
    await time("An edit of it shows", () => save(lectern, join(docs, "long.txt"), long, "cormorant"));
    await time("Remove all", () => lectern.call("remove", { paths: [docs] }));
  } finally {
    await lectern.close();
  }
  return figures;
}

/** Returns when search finds the word that ends the file. */
async function save(lectern: Lectern, path: string, text: string, word: string): Promise<void> {
  write(path, `${text}\n\n${word}`);
  while (!(await lectern.call("search", { query: word, topK: 1 })).passages.length) await sleep(20);
}
