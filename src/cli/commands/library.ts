import { text } from "node:stream/consumers";
import type { Command } from "commander";
import type { Lectern, Output } from "../../api/lectern.js";
import type { LecternError } from "../../base/errors.js";
import { placeOf } from "../../base/place.js";
import { count, inert, print, printSuggestion, styled, warn } from "../output.js";
import { withProgress } from "../progress.js";
import { inSession } from "../session.js";

const PASSWORD_OPTION = ["--password-stdin", "read a password for locked PDFs from standard input"] as const;

function index(
  command: Command,
  { passwordStdin }: { passwordStdin?: boolean },
  start: (lectern: Lectern, password?: string) => Promise<Output<"sync">>,
): Promise<void> {
  return inSession(command, async ({ lectern, json, report }) => {
    const password = passwordStdin ? (await text(process.stdin)).replace(/\r?\n$/, "") : undefined;
    // Whoever ran the command has waited for the program to load, too.
    const loadedMs = Math.round(performance.now());
    const result = await withProgress(lectern, start(lectern, password));
    report({ ...result, keywordReadyMs: loadedMs + result.keywordReadyMs }, printSync);
    if (!json && result.embedded) printSuggestion(await lectern.call("status", {}));
  });
}

const isQuoted = ({ chats, research, traces }: Output<"quotationsOf">) =>
  chats.length + research.length + traces > 0;

export function addLibraryCommands(program: Command): void {
  program
    .command("add <paths...>")
    .description("remember folders or files, and index them")
    .option(...PASSWORD_OPTION)
    .action((paths: string[], options: object, command: Command) =>
      index(command, options, (lectern, password) => lectern.call("add", { paths, password })),
    );

  program
    .command("sync")
    .description("bring everything that was added up to date")
    .option("--retry", "read failed files again although they have not changed")
    .option(...PASSWORD_OPTION)
    .action((options: { retry?: boolean; passwordStdin?: boolean }, command: Command) =>
      index(command, options, (lectern, password) =>
        lectern.call("sync", { retry: options.retry, password }),
      ),
    );

  program
    .command("remove <paths...>")
    .description("take folders or files out of the library; the files themselves are untouched")
    .option(
      "--clear-quotations",
      "also erase their words from chats, research and traces, even if they were removed before",
    )
    .action((paths: string[], options: { clearQuotations?: boolean }, command: Command) =>
      inSession(command, async ({ lectern, report }) => {
        const cleared = options.clearQuotations && (await lectern.call("clearQuotations", { paths }));
        const removed = await withProgress(lectern, lectern.call("remove", { paths })).catch(
          (error: LecternError) => {
            if (error.code !== "not-found" || !cleared || !isQuoted(cleared)) throw error;
            return { files: [], quoted: { chats: [], research: [], traces: 0 } };
          },
        );
        const both = ({ chats, research, traces }: typeof removed.quoted) =>
          `${count(chats.length, "chat")}${research.length ? `, ${count(research.length, "report")}` : ""} and ${count(traces, "trace")}`;
        report({ ...removed, cleared }, ({ files, quoted }) => {
          print(`Removed ${count(files.length, "file")}.`);
          if (cleared) print(`Cleared the quotations from ${both(cleared)}.`);
          else if (isQuoted(quoted))
            print(
              `Quotations remain in ${both(quoted)}. To erase them, run this again with --clear-quotations.`,
            );
        });
      }),
    );

  program
    .command("list [folder]")
    .description("list the files and their states")
    .action((folder: string | undefined, _: object, command: Command) =>
      inSession(command, async ({ lectern, report }) =>
        report(await lectern.call("list", { in: folder }), ({ files }) =>
          files.length
            ? files.forEach(printFile)
            : print('No files. Add a folder with "lectern add FOLDER".'),
        ),
      ),
    );

  program
    .command("show <path>")
    .description("print a file's text as it was read")
    .action((path: string, _: object, command: Command) =>
      inSession(command, async ({ lectern, report }) =>
        report(await lectern.call("show", { path }), ({ parts }) => {
          for (const part of parts) {
            const place = placeOf({ ...part, path: "" });
            if (place) print(styled("dim", `── ${place} ──`));
            print(`${inert(part.text)}\n`);
          }
        }),
      ),
    );
}

function printFile({ path, status, reason }: { path: string; status: string; reason?: string }): void {
  const style = status === "indexed" ? "green" : status === "ignored" ? "dim" : "yellow";
  print(`${styled(style, status.padEnd(15))}${inert(path)}${reason ? styled("dim", `  ${reason}`) : ""}`);
}

function printSync({ files, embedded, notices }: Output<"sync">): void {
  const counts = new Map<string, number>();
  for (const file of files) {
    counts.set(file.status, (counts.get(file.status) ?? 0) + 1);
    if (!["indexed", "unchanged", "ignored"].includes(file.status)) printFile(file);
  }
  const summary = [...counts]
    .map(([status, amount]) => `${amount.toLocaleString("en")} ${status}`)
    .join(", ");
  print(
    `${count(files.length, "file")}${summary && `: ${summary}`}. ${count(embedded, "passage")} embedded.`,
  );
  notices.forEach(warn);
}
