import type { Command } from "commander";
import type { Lectern } from "../../api/lectern.js";
import { inert, print, styled } from "../output.js";
import { inSession } from "../session.js";

/** Makes the change, and lists the memories as they then are. */
const listAfter = (command: Command, change?: (lectern: Lectern) => Promise<unknown>) =>
  inSession(command, async ({ lectern, report }) => {
    await change?.(lectern);
    report({ memories: await lectern.call("memories", {}) }, ({ memories }) => {
      if (!memories.length) print('Nothing is remembered. Say "Remember that …" in a chat.');
      for (const { id, text } of memories) print(`${styled("dim", String(id).padStart(4))}  ${inert(text)}`);
    });
  });

export function addMemoryCommands(program: Command): void {
  const memory = program
    .command("memory")
    .description('see or change what is remembered about you; "config memory false" turns it off');
  memory
    .command("list", { isDefault: true })
    .description("list the memories")
    .action((_: object, command: Command) => listAfter(command));
  memory
    .command("add <text...>")
    .description("remember this")
    .action((text: string[], _: object, command: Command) =>
      listAfter(command, (lectern) => lectern.call("saveMemory", { text: text.join(" ") })),
    );
  memory
    .command("edit <id> <text...>")
    .description("reword a memory")
    .action((id: string, text: string[], _: object, command: Command) =>
      listAfter(command, (lectern) => lectern.call("saveMemory", { id: Number(id), text: text.join(" ") })),
    );
  memory
    .command("delete <id>")
    .description("forget a memory")
    .action((id: string, _: object, command: Command) =>
      listAfter(command, (lectern) => lectern.call("deleteMemory", { id: Number(id) })),
    );
}
