import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openLectern, type Output } from "../../src/api/lectern.js";
import { nodeHost } from "../../src/base/processes/node-host.js";
import { type DataSet, layOut, withQueries } from "../data-set.js";
import { LECTERN, run } from "../processes.js";
import { type Figures, median, printColumns } from "../table.js";
import { openCli } from "./cli.js";
import type { Door, OpenDoor } from "./door.js";
import { openHttp } from "./http.js";
import { openMcp } from "./mcp.js";
import { openWindow } from "./window.js";

const DOORS: Record<string, OpenDoor> = { CLI: openCli, HTTP: openHttp, MCP: openMcp, Window: openWindow };
const SEARCHES = 7;
const QUESTIONS = 3;
const FOLLOW_UP = "Why is that so?";
/** The turns of the long chat, and the searches of the big trace. */
const LENGTH = 200;

/** What each door is given to work on. */
interface Input extends DataSet {
  /** Indexed, with the long chat in it. */
  library: string;
  /** The file that each query was best answered by. */
  files: string[];
  chat: { id: string; title: string };
  traceFile: string;
}

/** Times every feature through every door, on one data set. */
export async function doors(work: string, set: string, chatModel: string): Promise<void> {
  const emptyLibrary = (name: string) => {
    const library = join(work, name);
    mkdirSync(library);
    writeFileSync(join(library, "settings.json"), JSON.stringify({ chatModel }));
    return library;
  };
  const input = await prepare(layOut(set, work), emptyLibrary("prepared"), join(work, "trace.json"));
  const columns: Record<string, Figures> = {};
  for (const [name, open] of Object.entries(DOORS)) {
    const library = emptyLibrary(name);
    cpSync(input.library, library, { recursive: true });
    // A copy feeds Chroma afresh.
    await run(LECTERN, library, ["sync"]);
    columns[name] = await use(await open(library), input);
  }
  printColumns(columns);
}

async function prepare(given: DataSet, library: string, traceFile: string): Promise<Input> {
  await run(LECTERN, library, ["add", given.docs]);
  const lectern = openLectern({ host: nodeHost, folder: library });
  try {
    const { docs, queries } = await withQueries(given, lectern);
    const { documents, passages } = await lectern.call("status", {});
    console.log(`${documents} documents, ${passages} passages. Milliseconds, unless a row says otherwise.\n`);
    const { reranker } = await lectern.call("settings", {});
    await lectern.call("configure", { reranker: "none" });
    const turns: Output<"ask">[] = [];
    while (turns.length < LENGTH) {
      const question = queries.at(-1 - (turns.length % queries.length))!;
      turns.push(await lectern.call("ask", { question, model: "none", chatId: turns[0]?.chatId }));
    }
    const files = [];
    for (const query of queries.slice(0, SEARCHES + 1))
      files.push((await lectern.call("search", { query, topK: 1 })).passages[0]!.path);
    await lectern.call("configure", { reranker });

    const traces = await Promise.all(turns.map(({ traceId }) => lectern.call("trace", { traceId })));
    const steps = traces.flatMap(({ steps }) => steps.filter(({ kind }) => kind === "search").slice(0, 1));
    writeFileSync(traceFile, JSON.stringify({ ...traces[0], id: "b16b16b16b16", steps }));
    const chat = { id: turns[0]!.chatId, title: "A long chat" };
    await lectern.call("renameChat", { chatId: chat.id, title: chat.title });
    return { docs, queries, library, files, chat, traceFile };
  } finally {
    await lectern.close();
  }
}

/** Medians, after a first search and a first question that load the models. */
async function use(door: Door, { docs, queries, files, chat, traceFile }: Input): Promise<Figures> {
  const times = new Map<string, number[]>();
  const note = (name: string, ms: number | false | undefined) =>
    ms && times.set(name, [...(times.get(name) ?? []), ms]);
  let peak;
  try {
    note("Start-up", door.startMs);
    note("Resync", await door.resync?.());
    for (const [i, query] of queries.slice(0, SEARCHES + 1).entries())
      note(i ? "Search" : "First search", await door.search(query));
    for (const [i, query] of queries.slice(0, SEARCHES + 1).entries())
      note("Search in one file", await door.search(query, files[i]));
    for (const [i, question] of queries.slice(0, QUESTIONS + 1).entries()) {
      const ms = await door.ask(question, false);
      if (!i) continue;
      note("First word", ms);
      note("Opening a citation", await door.openCitation());
      note("First word of a follow-up", await door.ask(FOLLOW_UP, true));
    }
    note(`Opening a chat of ${LENGTH} turns`, await door.openChat?.(chat));
    note(`Importing and opening a trace of ${LENGTH} searches`, await door.openTrace?.(traceFile));
    note("Removal", await door.remove?.(docs));
    note("Indexing", await door.add?.(docs));
  } finally {
    peak = await door.close();
  }
  return {
    ...Object.fromEntries([...times].map(([name, all]) => [name, median(all)])),
    "Peak memory, MB": peak.own,
    "Peak memory of Chroma, MB": peak.chroma || undefined,
  };
}
