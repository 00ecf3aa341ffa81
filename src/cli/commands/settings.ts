import type { Command } from "commander";
import { LecternError } from "../../base/errors.js";
import { inert, print, printSuggestion, styled } from "../output.js";
import { inSession } from "../session.js";

export function addSettingsCommands(program: Command): void {
  program
    .command("status")
    .description("say what the library holds, and which models and vector index serve it")
    .action((_: object, command: Command) =>
      inSession(command, async ({ lectern, report }) => {
        const index = await lectern.call("checkVectorIndex", {});
        report(
          { ...(await lectern.call("status", {})), vectorIndexReason: undefined, ...index },
          (status) => {
            const rows = {
              Library: status.library,
              Documents: status.documents.toLocaleString("en"),
              Passages: status.passages.toLocaleString("en"),
              "Vector index": [status.vectorIndex, status.vectorIndexReason].filter(Boolean).join(". "),
              Embedder: status.embedder,
              Reranker: status.reranker ?? "none",
              "Chat model": status.chatModel ?? 'none; see "lectern models"',
            };
            for (const [name, value] of Object.entries(rows))
              print(`${styled("dim", name.padEnd(14))}${inert(value)}`);
            for (const notice of status.notices) print(styled("yellow", notice));
            printSuggestion(status);
          },
        );
      }),
    );

  program
    .command("config [key] [value]")
    .description("show the settings, or change one")
    .action((key: string | undefined, value: string | undefined, _: object, command: Command) =>
      inSession(command, async ({ lectern, report }) => {
        const { shape } = (await import("../../settings/settings.js")).settingsSchema;
        const keys = Object.keys(shape) as (keyof typeof shape)[];
        const named = keys.find((known) => known === key);
        if (key !== undefined && !named)
          throw new LecternError(
            "invalid",
            `There is no setting called "${key}". Choose from: ${keys.join(", ")}.`,
          );
        const settings =
          named && value !== undefined
            ? await lectern.call("configure", {
                [named]: typeof shape[named].parse(undefined) === "string" ? value : parseValue(value),
              })
            : await lectern.call("settings", {});
        report(named ? { [named]: settings[named] } : settings, () => {
          if (named)
            return print(
              inert(typeof settings[named] === "string" ? settings[named] : JSON.stringify(settings[named])),
            );
          for (const name of keys)
            print(
              `${name} = ${inert(JSON.stringify(settings[name]))}\n  ${styled("dim", shape[name].description ?? "")}`,
            );
        });
      }),
    );
}

/** Text that is not JSON is left for the settings to refuse by name. */
function parseValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
