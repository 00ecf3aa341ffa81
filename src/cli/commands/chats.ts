import type { Command } from "commander";
import { inert, print, styled } from "../output.js";
import { inSession } from "../session.js";

export function addChatsCommands(program: Command): void {
  const chats = program
    .command("chats")
    .description("list, search, show, rename, delete or export saved chats");

  chats
    .command("list [words...]", { isDefault: true })
    .description("list the chats, or those that hold these words")
    .action((words: string[], _: object, command: Command) =>
      inSession(command, async ({ lectern, report }) =>
        report({ chats: await lectern.call("chats", { query: words.join(" ") }) }, ({ chats }) => {
          if (!chats.length) print("No chats.");
          for (const { id, updatedAt, title, excerpt } of chats) {
            const day = new Date(updatedAt).toLocaleDateString("sv");
            print(
              `${id}  ${styled("dim", day)}  ${inert(title)}${excerpt ? styled("dim", `\n    ${excerpt}`) : ""}`,
            );
          }
        }),
      ),
    );

  chats
    .command("show <id>")
    .description("print a chat")
    .action((chatId: string, _: object, command: Command) =>
      inSession(command, async ({ lectern, report }) => {
        const { printTurn } = await import("../answer-printer.js");
        report(await lectern.call("chat", { chatId }), ({ turns }) =>
          turns.forEach((turn) => (printTurn(turn), print())),
        );
      }),
    );

  chats
    .command("export <id>")
    .description("print a chat as Markdown, with its sources")
    .action((chatId: string, _: object, command: Command) =>
      inSession(command, async ({ lectern, report }) =>
        report(await lectern.call("exportChat", { chatId }), ({ markdown }) =>
          print(inert(markdown.trimEnd())),
        ),
      ),
    );

  chats
    .command("rename <id> <title...>")
    .description("give a chat another title")
    .action((chatId: string, title: string[], _: object, command: Command) =>
      inSession(command, async ({ lectern, report }) =>
        report(await lectern.call("renameChat", { chatId, title: title.join(" ") }), () => print("Renamed.")),
      ),
    );

  chats
    .command("delete <id>")
    .description("delete a chat and its traces")
    .action((chatId: string, _: object, command: Command) =>
      inSession(command, async ({ lectern, report }) => {
        await lectern.call("deleteChat", { chatId });
        report({ deleted: chatId }, () => print("Deleted."));
      }),
    );
}
