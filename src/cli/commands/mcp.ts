import { once } from "node:events";
import type { Command } from "commander";
import { warn } from "../output.js";
import { inSession } from "../session.js";

export function addMcpCommand(program: Command): void {
  program
    .command("mcp")
    .description("let an MCP client search, list, read and ask, on standard input and output")
    .action((_: object, command: Command) =>
      inSession(command, async ({ lectern }) => {
        const [{ serveStdio }, { mcpServer }] = await Promise.all([
          import("@modelcontextprotocol/server/stdio"),
          import("../../mcp/server.js"),
        ]);
        const server = serveStdio(() => mcpServer(lectern, program.version()!), {
          onerror: ({ message }) => warn(`lectern: ${message}`),
        });
        // Searches scan until Chroma is up.
        lectern.call("prepareSearch", {}).catch(() => {});
        await once(process.stdin, "end");
        await server.close();
      }),
    );
}
