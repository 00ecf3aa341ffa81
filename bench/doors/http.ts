import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, fetch } from "undici";
import type { Event } from "../../src/api/events.js";
import type { Input, Method, Output } from "../../src/api/lectern.js";
import { LECTERN, watchMemory } from "../processes.js";
import { millisecondsOf } from "../table.js";
import type { OpenDoor } from "./door.js";

/** Starts `lectern serve`, and returns once it has answered a call. */
export async function serve(library: string) {
  const child = spawn(
    LECTERN[0]!,
    [...LECTERN.slice(1), "--data", library, "serve", "--port", "0", "--json"],
    {
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  const [line] = (await once(createInterface(child.stdout), "line")) as [string];
  const { origin, token } = JSON.parse(line) as Record<"origin" | "token", string>;
  // `add` answers only when all is indexed.
  const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });
  const request = { headers: { authorization: `Bearer ${token}` }, dispatcher };

  async function call<Name extends Method>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    const body = JSON.stringify(input);
    const response = await fetch(`${origin}/api/${name}`, { ...request, method: "POST", body });
    if (!response.ok) throw new Error(await response.text());
    return (await response.json()) as Output<Name>;
  }
  await call("overview", {});
  return {
    pid: child.pid!,
    call,
    async subscribe(listener: (event: Event) => void): Promise<void> {
      const events = Readable.fromWeb((await fetch(`${origin}/api/events`, request)).body!);
      createInterface(events)
        .on("line", (line) => line.startsWith("data: ") && listener(JSON.parse(line.slice(6)) as Event))
        // The stream breaks off when the server ends.
        .on("error", () => {});
    },
    async close(): Promise<void> {
      child.kill();
      await once(child, "exit");
      await dispatcher.destroy();
    },
  };
}

/** About the time that a short question takes to type, in which a client can warm the models up. */
export const TYPING_MS = 4000;

export const openHttp: OpenDoor = async (library) => {
  const start = performance.now();
  const server = await serve(library);
  const startMs = performance.now() - start;
  const stopWatching = watchMemory(server.pid);
  const time = <Name extends Method>(name: Name, input: Input<Name>) =>
    millisecondsOf(() => server.call(name, input));
  let turn: Output<"ask"> | undefined;
  let firstWordAt: number | undefined;
  await server.subscribe(({ name, data }) => {
    if (name === "answering" && data.type === "draft" && data.answer) firstWordAt ??= performance.now();
  });

  return {
    startMs,
    add: (folder) => time("add", { paths: [folder] }),
    resync: () => time("sync", {}),
    remove: (folder) => time("remove", { paths: [folder] }),
    search: (query, within) => time("search", { query, in: within }),
    async ask(question, isFollowUp) {
      const chatId = isFollowUp ? turn!.chatId : undefined;
      void server.call("warmUp", { chatId });
      await sleep(TYPING_MS);
      const askedAt = performance.now();
      firstWordAt = undefined;
      turn = await server.call("ask", { question, chatId, runId: "bench" });
      return (firstWordAt ?? performance.now()) - askedAt;
    },
    openCitation: async () =>
      turn?.citations[0] !== undefined && time("show", { path: turn.citations[0].path }),
    openChat: ({ id }) => time("chat", { chatId: id }),
    openTrace: (file) =>
      millisecondsOf(async () =>
        server.call(
          "trace",
          await server.call("importTrace", { trace: JSON.parse(readFileSync(file, "utf8")) }),
        ),
      ),
    close: () => server.close().then(stopWatching),
  };
};
