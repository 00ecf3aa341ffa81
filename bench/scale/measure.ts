import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { Core } from "../../src/api/core.js";
import { nodeHost } from "../../src/base/processes/node-host.js";
import { evenSample, mean, percentile } from "../../src/evaluation/metrics.js";
import { remember } from "../../src/ingest/membership.js";
import type { SearchResult } from "../../src/search/result.js";
import { Searcher } from "../../src/search/searcher.js";
import { VectorIndex } from "../../src/store/vector-index.js";
import { unit } from "../../src/store/vector-math.js";
import { LECTERN, run } from "../processes.js";
import { type Figures, median } from "../table.js";
import type { Generator } from "./generator.js";
import { withLanceDb } from "./lancedb.js";
import { EXTRA, loadOf, pathOf, ROOT, write } from "./library.js";

interface Subject {
  folder: string;
  bytes: number;
  generator: Generator;
  queries: string[];
  lancedb?: string;
}

/** As many as a search asks for, and as many as the reranker may read. */
const NEAREST = 40;
const RERANKED = 30;
const SCOPED_QUERIES = 25;
const ONE_SHOTS = 15;
const EXTRA_PASSAGES = 3000;
/** Its rows are made in memory. */
const MOST_IN_LANCEDB = 200_000;
const STAGES = ["keyword", "vector", "fusion", "rerank", "evidence"] as const;
const SCOPES = {
  "one file": pathOf(0),
  "a folder of up to 100 files": dirname(pathOf(0)),
  "a tenth": join(ROOT, "0"),
};

const shareFound = (wanted: number[], found: number[]) =>
  mean(wanted.map((id) => Number(found.includes(id))));

/** One at a time. */
async function timeEach<Item, T>(items: Item[], work: (item: Item) => Promise<T>) {
  const [results, ms]: [T[], number[]] = [[], []];
  for (const item of items) {
    const start = performance.now();
    results.push(await work(item));
    ms.push(performance.now() - start);
  }
  return { results, ms };
}

/** Leaves the library with the passages that it had. */
export async function measure(subject: Subject): Promise<Figures> {
  const { bytes } = subject;
  const figures = await throughCommands(subject);
  const core = new Core(subject.folder, nodeHost);
  try {
    const [ms] = (await timeEach([core], ({ vectorIndex }) => vectorIndex.connect())).ms;
    return {
      Files: core.store.files.countSearchable(),
      "Disk, MB": bytes / 2 ** 20,
      "Disk a passage, kB": bytes / core.store.contents.countPassages() / 1024,
      ...figures,
      "Until Chroma serves, s": ms! / 1000,
      ...(await nearest(core, subject)),
      ...(await changes(core, subject)),
      "Passages indexed a second, from files": await indexingRate(core, subject),
    };
  } finally {
    await core.close();
  }
}

async function throughCommands({ folder, queries }: Subject): Promise<Figures> {
  const inTurn = async (commands: string[][]) =>
    (await timeEach(commands, (args) => run(LECTERN, folder, args))).results.map(({ seconds }) => seconds);
  const few = evenSample(queries, ONE_SHOTS);
  const figures: Figures = {
    "`lectern status`, s": median(await inTurn(few.map(() => ["status"]))),
    "One `lectern search`, s": median(await inTurn(few.map((query) => ["search", query.replace(/^-+/, "")]))),
  };

  const scoped = queries.slice(0, SCOPED_QUERIES);
  const requests = [
    { query: "This search loads the models." },
    ...queries.map((query) => ({ query })),
    ...Object.values(SCOPES).flatMap((path) => scoped.map((query) => ({ query, in: path }))),
    ...scoped.map((query) => ({ query, types: ["txt"] })),
  ];
  const input = requests.map((request) => `${JSON.stringify(request)}\n`).join("");
  const { stdout, peakMegabytes } = await run(LECTERN, folder, ["search", "--batch", "--explain"], input);
  const [, ...results] = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as SearchResult);
  const whole = results.splice(0, queries.length);
  // A search that did without a model or without Chroma would be quick, or slow, for the wrong reason.
  const odd = whole.find(({ notices, vectorIndex }) => notices.length || vectorIndex === "scan");
  if (odd) throw new Error(odd.notices[0] ?? "Chroma did not serve a search.");

  const note = (name: string, times: number[]) =>
    Object.assign(figures, {
      [`${name}, median ms`]: median(times),
      [`${name}, p95 ms`]: percentile(times, 0.95),
    });
  note(
    "Search",
    whole.map(({ ms }) => ms),
  );
  for (const stage of STAGES)
    note(
      `Its ${stage} stage`,
      whole.map(({ timings }) => timings[stage] ?? 0),
    );
  for (const name of [...Object.keys(SCOPES), "all, by type"])
    note(
      `Search in ${name}`,
      results.splice(0, scoped.length).map(({ ms }) => ms),
    );
  return {
    ...figures,
    "Peak memory searching, MB": peakMegabytes.own,
    "Peak memory of Chroma, MB": peakMegabytes.chroma,
  };
}

async function nearest(core: Core, { queries, lancedb }: Subject): Promise<Figures> {
  const { store, settings, models, vectorIndex, searcher } = core;
  const space = store.vectors.servingSpace()!;
  const vectors = (await models.embedder(space.embedder)!.embed(queries, "query")).map(unit);
  // Never connected, it scans.
  const scanning = new VectorIndex(store, settings, nodeHost);
  /** The first few only warm it. */
  const time = async <T>(find: (vector: Float32Array) => Promise<T>) => {
    await timeEach(vectors.slice(0, 20), find);
    return timeEach(vectors, find);
  };
  const chroma = await time((vector) => vectorIndex.nearest(space, vector, NEAREST));
  if (chroma.results.some(({ via }) => via !== "chroma")) throw new Error("Chroma did not serve a search.");
  const exact = await time((vector) => scanning.nearest(space, vector, NEAREST));
  const recallAt = (depth: number) =>
    mean(exact.results.map(({ ids }, i) => shareFound(ids.slice(0, depth), chroma.results[i]!.ids)!));

  const exactSearcher = new Searcher({ store, settings, models, vectorIndex: scanning });
  const shortlist = async (by: Searcher, query: string) =>
    (await by.search({ query, topK: RERANKED, without: ["reranking"] })).passages.map(({ id }) => id);
  const shortlisted = await timeEach(queries, async (query) =>
    shareFound(await shortlist(exactSearcher, query), await shortlist(searcher, query)),
  );

  const other =
    lancedb && store.contents.countPassages() <= MOST_IN_LANCEDB
      ? await withLanceDb(lancedb, { vectors: store.vectors, space }, (find) =>
          time((vector) => find(vector, NEAREST)),
        )
      : undefined;
  return {
    [`Nearest ${NEAREST} through Chroma, median ms`]: median(chroma.ms),
    "The same by the exact scan": median(exact.ms),
    "The same in LanceDB": other && median(other.ms),
    "LanceDB ÷ Chroma": other && median(other.ms)! / median(chroma.ms)!,
    "Recall of the nearest 10": recallAt(10),
    [`Recall of the nearest ${NEAREST}`]: recallAt(NEAREST),
    "Recall of what reaches the reranker": mean(shortlisted.results.flatMap((share) => share ?? [])),
  };
}

/** Parsing and the embedder are left out: what they cost does not depend on the library. */
async function changes({ store, vectorIndex, indexer }: Core, { generator }: Subject): Promise<Figures> {
  const load = loadOf(generator, 1e9, EXTRA_PASSAGES, (number) => join(EXTRA, `${number}.txt`));
  const stalls = monitorEventLoopDelay();
  const seconds = async (work: () => Promise<unknown>) => (await timeEach([0], work)).ms[0]! / 1000;
  stalls.enable();
  const writing = await seconds(() => write(store, load, store.vectors.servingSpace()!));
  const feeding = await seconds(() => vectorIndex.catchUp());
  const figures = {
    "Passages stored a second, in SQLite": load.passages / writing,
    "The same, in Chroma": load.passages / feeding,
    "The same, in both": load.passages / (writing + feeding),
    "Removing one file, s": await seconds(() => indexer.remove([load.files[0]!.path])),
    [`Removing ${EXTRA_PASSAGES} passages, s`]: await seconds(() => indexer.remove([EXTRA])),
  };
  stalls.disable();
  return { ...figures, "Longest stall in those, ms": stalls.max / 1e6 };
}

/** All that adding a folder does, until Chroma has its vectors. */
async function indexingRate({ store, indexer }: Core, { generator }: Subject): Promise<number> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "lectern-bench-")));
  for (let number = 2e9, passages = 0; passages < EXTRA_PASSAGES; number++) {
    const { title, blocks } = generator.document(number).document;
    const paragraphs = blocks.flatMap((block) => ("text" in block ? block.text : []));
    writeFileSync(join(folder, `${number}.txt`), [title, ...paragraphs].join("\n\n"));
    passages += paragraphs.length;
  }
  remember(store, [folder]);
  try {
    const { results, ms } = await timeEach([folder], (path) => indexer.sync({ paths: [path] }));
    return (results[0]!.embedded * 1000) / ms[0]!;
  } finally {
    await indexer.remove([folder]);
    rmSync(folder, { recursive: true });
  }
}
