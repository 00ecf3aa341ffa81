import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { LECTERN, watchMemory } from "../processes.js";
import { millisecondsOf } from "../table.js";
import type { OpenDoor } from "./door.js";

/** It only reads, has no chats, and gives an answer whole: that is its first word. */
export const openMcp: OpenDoor = async (library) => {
  const transport = new StdioClientTransport({
    command: LECTERN[0]!,
    args: [...LECTERN.slice(1), "--data", library, "mcp"],
    env: process.env as Record<string, string>,
  });
  const client = new Client({ name: "bench", version: "1" });
  const startMs = await millisecondsOf(() => client.connect(transport).then(() => client.listTools()));
  const stopWatching = watchMemory(transport.pid!);
  let cited: string | undefined;
  const time = (name: string, input: Record<string, unknown>) =>
    millisecondsOf(async () => {
      const { isError, content, structuredContent } = await client.callTool(
        { name, arguments: input },
        { timeout: 600_000 },
      );
      if (isError) throw new Error(JSON.stringify(content));
      if (name === "ask") cited = (structuredContent as { citations: { path: string }[] }).citations[0]?.path;
    });

  return {
    startMs,
    search: (query, within) => time("search_knowledge_base", { query, in: within }),
    ask: async (question, isFollowUp) => (isFollowUp ? undefined : time("ask", { question })),
    openCitation: async () => cited !== undefined && time("read_document", { path: cited }),
    close: () => client.close().then(stopWatching),
  };
};
