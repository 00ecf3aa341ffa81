import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { ChromaClient } from "chromadb";
import { Command } from "commander";
import { messageOf } from "../src/base/errors.js";
import type { Feed } from "../src/store/chroma/replica.js";
import { Store } from "../src/store/store.js";
import { snapshotOf } from "../test/support/ingest.js";
import { LECTERN, run } from "./processes.js";
import { serve } from "./serve.js";
import { Random } from "./random.js";
import { Notes } from "./soak/edits.js";
import { type Member, membersOf } from "./soak/members.js";
import { figure, median, printTable } from "./table.js";

const program = new Command("npm run bench:soak --")
  .option("--minutes <count>", "how long to go on", Number, 30)
  .option("--model <name>", "a chat model, for one chat in twenty; the others only quote", "none")
  .option("--seed <number>", "another gives other edits and kills", Number, 1)
  .parse();
const { minutes, model, seed } = program.opts<{ minutes: number; model: string; seed: number }>();
if (!(minutes > 0) || !Number.isInteger(seed)) program.error("error: --minutes and --seed take numbers");

/** The mean time between two of each. */
const PAUSE_MS = { edit: 2500, search: 5000, chat: 10_000, kill: 20_000, sample: 5000 };
const TURNS_A_CHAT = 5;
const MODEL_EVERY = 20;
const SETTLE_MS = 180_000;
/** From the second quarter of the run, when the caches are full, to the last. */
const MOST_GROWTH = 1.1;

const work = realpathSync(mkdtempSync(join(tmpdir(), "lectern-soak-")));
process.once("exit", () => rmSync(work, { recursive: true, force: true, maxRetries: 5 }));
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));

const random = new Random(seed);
const notes = new Notes(join(work, "docs"), random);
const data = join(work, "data");
const served = await serve(data, { detached: true });
const members = () => membersOf(served.pid, data);
await served.call("add", { paths: [notes.folder] });

const samples: Member[][] = [];
const killed = { chroma: 0, worker: 0 };
const done = { edit: 0, search: 0, chat: 0, kill: 0, sample: 0 };
const failures: string[] = [];
let chatId: string | undefined;

const actions: Record<keyof typeof PAUSE_MS, () => unknown> = {
  edit: () => notes.change(),
  async search() {
    const scope = random.next() < 0.3 ? { in: join(notes.folder, "long.md") } : {};
    const query = notes.question();
    if (!(await served.call("search", { query, ...scope })).passages.length)
      throw new Error(`Nothing was found for "${query}" in ${scope.in ?? "the library"}`);
  },
  async chat() {
    const turn = await served.call("ask", {
      question: notes.question(),
      chatId: done.chat % TURNS_A_CHAT ? chatId : undefined,
      model: done.chat % MODEL_EVERY ? "none" : model,
    });
    chatId = turn.chatId;
    if (!turn.answer)
      throw new Error(`A question got no answer: ${JSON.stringify(turn.failure ?? turn.ending)}`);
  },
  kill() {
    const victims = members().filter(({ role }) => role in killed);
    if (!victims.length) return;
    const { pid, role } = random.pick(victims);
    process.kill(pid, "SIGKILL");
    killed[role as keyof typeof killed]++;
  },
  sample: () => samples.push(members()),
};

const end = Date.now() + minutes * 60_000;
await Promise.all(
  (Object.keys(actions) as (keyof typeof actions)[]).map(async (name) => {
    for (; Date.now() < end; done[name]++) {
      try {
        await actions[name]();
      } catch (error) {
        // A worker may end by itself just before it is killed.
        if ((error as NodeJS.ErrnoException).code === "ESRCH") continue;
        console.error(`${name}: ${messageOf(error)}`);
        failures.push(name);
      }
      await sleep(random.next() * 2 * PAUSE_MS[name]);
    }
  }),
);

await run(LECTERN, join(work, "fresh"), ["add", notes.folder]);
const fresh = snapshotOf(join(work, "fresh"));
// Nothing asks for a sync: it has to get there by itself.
const equalsFresh = await comesTrue(() => isDeepStrictEqual(snapshotOf(data), fresh));
const chromaAgrees = await comesTrue(chromaHoldsEveryVector);
await served.close();
const leavesNothing = await comesTrue(() => !members().length, 10_000);

const quarters = (roles: Member["role"][]) =>
  [0, 1, 2, 3].map((quarter) => {
    const part = samples.slice((samples.length * quarter) / 4, (samples.length * (quarter + 1)) / 4);
    const sums = part.map((members) =>
      members.reduce((sum, { role, megabytes }) => sum + (roles.includes(role) ? megabytes : 0), 0),
    );
    return median(sums)!;
  });
const core = quarters(["core"]);
const checks = {
  "No search or chat failed": !failures.length,
  "The core's memory is flat": core[3]! <= core[1]! * MOST_GROWTH,
  "The library equals a fresh one": equalsFresh,
  "Chroma holds exactly its vectors": chromaAgrees,
  "No process is left": leavesNothing,
};
printTable(
  [`${minutes} minutes`, ""],
  [
    ["Edits, searches and chats", [done.edit, done.search, done.chat].map(figure).join(", ")],
    ["Kills of Chroma and of workers", `${killed.chroma}, ${killed.worker}`],
    ["Most processes at once", figure(Math.max(...samples.map(({ length }) => length)))],
    ["Median MB by quarter: the core", core.map(figure).join(", ")],
    ["Its workers", quarters(["worker"]).map(figure).join(", ")],
    ["Chroma", quarters(["chroma"]).map(figure).join(", ")],
    ...Object.entries(checks).map(([name, holds]) => [name, holds ? "yes" : "**no**"]),
  ],
);
process.exit(Object.values(checks).every(Boolean) ? 0 : 1);

async function comesTrue(check: () => boolean | Promise<boolean>, ms = SETTLE_MS): Promise<boolean> {
  for (const deadline = Date.now() + ms; Date.now() < deadline; await sleep(2000))
    if (await check()) return true;
  return false;
}

async function chromaHoldsEveryVector(): Promise<boolean> {
  // A search is what finds out that the server is gone.
  if ((await served.call("search", { query: notes.question() })).vectorIndex !== "chroma") return false;
  const { db } = new Store(data);
  try {
    const { port } = new URL(db.fact<{ url: string }>("chromaServer")!.url);
    const tenant = db.fact<string>("chromaTenant");
    const client = new ChromaClient({ host: "127.0.0.1", port: Number(port), tenant, database: "lectern" });
    const held: number[] = [];
    for (const { collection: name } of db.fact<Feed>("chromaFeed")!.shards)
      held.push(...(await (await client.getCollection({ name })).get({ include: [] })).ids.map(Number));
    const stored = db.column("SELECT id FROM vectors WHERE vector NOT NULL ORDER BY id");
    return isDeepStrictEqual(
      held.sort((a, b) => a - b),
      stored,
    );
  } finally {
    db.close();
  }
}
