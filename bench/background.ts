import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { layOut, withQueries } from "./data-set.js";
import { LECTERN, run, usageOf } from "./processes.js";
import { serve } from "./serve.js";
import { median, millisecondsOf, printColumns } from "./table.js";

const SEARCHES = 30;
/** A person's pace, which leaves the indexing room to get back into its stride. */
const PAUSE_MS = 300;
/** Longer than workers are kept. */
const SETTLING_MS = 135_000;
const IDLE_MS = 30_000;
const HELP_RUNS = 11;

/** User and system time, which Linux counts in hundredths of a second. */
const cpuMsOf = (pids: string[]) =>
  pids
    .flatMap((pid) => readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)!.split(" ").slice(11, 13))
    .reduce((sum, ticks) => sum + 10 * Number(ticks), 0);

/** What an open library costs while it indexes and while it has nothing to do. It needs Linux. */
export async function background(work: string, set: string): Promise<void> {
  const library = join(work, "library");
  const dataSet = layOut(set, work);
  const helps = [];
  while (helps.length < HELP_RUNS) helps.push((await run(LECTERN, library, ["--help"])).seconds * 1000);
  const server = await serve(library);
  const figures: Record<string, number | undefined> = {};
  try {
    let [isEmbedding, isIndexed] = [false, false];
    await server.subscribe(({ name, data }) => {
      if (name === "activity") isEmbedding ||= data.some(({ kind, done }) => kind === "embedding" && done);
    });
    const adding = server.call("add", { paths: [dataSet.docs] }).finally(() => (isIndexed = true));
    while (!isEmbedding && !isIndexed) await sleep(100);
    const { queries } = await withQueries(dataSet, server);
    const search = (query: string) =>
      sleep(PAUSE_MS).then(() => millisecondsOf(() => server.call("search", { query })));
    const [busy, idle]: number[][] = [[], []];
    for (const query of queries.slice(0, SEARCHES + 1)) if (!isIndexed) busy!.push(await search(query));
    await adding;
    for (const query of queries.slice(0, busy!.length)) idle!.push(await search(query));
    // The first loads the reranker.
    figures["Search while indexing, median ms"] = median(busy!.slice(1));
    figures["The same searches when idle, median ms"] = median(idle!.slice(1));

    figures["Memory after a search, MB"] = (await usageOf(server.pid)).own;
    await sleep(SETTLING_MS);
    const { own, chroma, pids } = await usageOf(server.pid);
    const before = cpuMsOf(pids);
    await sleep(IDLE_MS);
    figures["Memory when idle, MB"] = own;
    figures["Memory of Chroma when idle, MB"] = chroma;
    figures["Processor when idle, % of a core"] = (100 * (cpuMsOf(pids) - before)) / IDLE_MS;
  } finally {
    await server.close();
  }
  printColumns({ Lectern: { ...figures, "`lectern --help`, median ms": median(helps) } });
}
