import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Input, Method, Output } from "../../src/api/lectern.js";
import { watchMemory } from "../processes.js";
import { serve } from "../serve.js";
import { millisecondsOf } from "../table.js";
import type { OpenDoor } from "./door.js";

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
