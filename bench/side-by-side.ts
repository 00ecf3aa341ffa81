import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import type { Output } from "../src/api/lectern.js";
import { packagePath } from "../src/base/package.js";
import { evenSample, percentile } from "../src/evaluation/metrics.js";
import { type DataSet, layOut } from "./data-set.js";
import { bytesIn, type Engine, LECTERN, run } from "./processes.js";
import { figure, type Figures, median, printTable } from "./table.js";

/** Prompts vary so much in length that fewer give only a rough median. */
const QUESTIONS = 60;

/** Indexes and searches one data set with Lectern and then with the other engine, from cold starts. Given a model, each also answers. */
export async function sideBySide(work: string, set: string, model?: string, other?: Engine): Promise<void> {
  const dataSet = layOut(set, work);
  const library = () => join(mkdtempSync(join(work, "run-")), "data");
  // Models are downloaded before the clock starts.
  for (const engine of other ? [LECTERN, other] : [LECTERN])
    await run(engine, library(), ["add", packagePath("samples")]);
  const ours = await measure(LECTERN, library(), dataSet, model);
  const theirs = other ? await measure(other, library(), dataSet, model) : {};
  printTable(
    ["", "Lectern", "Other", "Other ÷ Lectern"],
    Object.entries(ours).map(([name, value]) => {
      const ratio = value && theirs[name] ? theirs[name] / value : undefined;
      return [name, ...[value, theirs[name], ratio].map(figure)];
    }),
  );
}

async function measure(
  engine: Engine,
  data: string,
  { docs, queries }: DataSet,
  model?: string,
): Promise<Figures> {
  const { stdout, seconds, peakMegabytes } = await run(engine, data, ["add", docs]);
  const bytes = bytesIn(data);
  const own = engine === LECTERN ? await checked(JSON.parse(stdout) as Output<"add">, data) : undefined;
  const times = (await batch<{ ms: number }>(engine, data, ["search"], queries)).map(({ ms }) => ms);
  const turns = model
    ? await batch<Output<"ask">>(engine, data, ["ask", "--model", model], evenSample(queries, QUESTIONS))
    : [];
  // A refusal by the search alone would be quick for the wrong reason.
  const answers = turns.filter(({ promptTokens }) => promptTokens);
  return {
    "Index, s": seconds,
    // An engine that does not say otherwise can be searched when it has finished.
    "Until searchable, s": own ? own.keywordReadyMs / 1000 : seconds,
    "Peak memory, MB": peakMegabytes.own,
    "Peak memory of Chroma, MB": peakMegabytes.chroma || undefined,
    "Disk, MB": bytes / 2 ** 20,
    Passages: own?.passages,
    "Disk a passage, kB": own && bytes / own.passages / 1024,
    "Search median, ms": median(times),
    "Search p95, ms": percentile(times, 0.95),
    "First word, median ms": median(answers.map(({ firstTokenMs }) => firstTokenMs ?? Infinity)),
    "Prompt, median tokens": median(answers.map(({ promptTokens }) => promptTokens)),
  };
}

/** A run that did without its embedder would be quick for the wrong reason. */
async function checked({ notices, keywordReadyMs }: Output<"add">, data: string) {
  if (notices.length) throw new Error(notices.join(" "));
  const status = JSON.parse((await run(LECTERN, data, ["status"])).stdout) as Output<"status">;
  console.log(
    `${status.documents} documents. Vector index: ${status.vectorIndex}. ${status.vectorIndexReason ?? ""}\n`,
  );
  return { keywordReadyMs, passages: status.passages };
}

/** The results with the times that each engine reports, less the first, which loads the models. */
async function batch<Result>(
  engine: Engine,
  data: string,
  args: string[],
  queries: string[],
): Promise<Result[]> {
  if (!queries.length) return [];
  const lines = queries.map((query) => `${JSON.stringify({ query })}\n`).join("");
  const { stdout } = await run(engine, data, [...args, "--batch"], lines);
  return stdout
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => JSON.parse(line) as Result);
}
