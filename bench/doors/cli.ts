import type { Output } from "../../src/api/lectern.js";
import { LECTERN, run } from "../processes.js";
import type { OpenDoor } from "./door.js";

/** Every command is a process of its own, so each time includes its start. */
export const openCli: OpenDoor = async (library) => {
  const peak = { own: 0, chroma: 0 };
  let turn: Output<"ask"> | undefined;
  async function command<Result>(...args: string[]) {
    const { stdout, seconds, peakMegabytes } = await run(LECTERN, library, args);
    for (const part of ["own", "chroma"] as const) peak[part] = Math.max(peak[part], peakMegabytes[part]);
    return { result: JSON.parse(stdout) as Result, ms: seconds * 1000 };
  }
  const time = async (...args: string[]) => (await command(...args)).ms;

  return {
    startMs: await time("list"),
    add: (folder) => time("add", folder),
    resync: () => time("sync"),
    remove: (folder) => time("remove", folder),
    search: (query, within) => time("search", ...(within ? ["--in", within] : []), query),
    async ask(question, isFollowUp) {
      const startedAt = Date.now();
      const chat = isFollowUp ? ["--chat", turn!.chatId] : [];
      turn = (await command<Output<"ask">>("ask", ...chat, question)).result;
      return turn.askedAt + turn.firstTokenMs! - startedAt;
    },
    openCitation: async () => turn?.citations[0] !== undefined && time("show", turn.citations[0].path),
    openChat: ({ id }) => time("chats", "show", id),
    async openTrace(file) {
      const { result, ms } = await command<Output<"importTrace">>("trace", "--import", file);
      return ms + (await time("trace", result.traceId));
    },
    close: () => Promise.resolve(peak),
  };
};
