import { text } from "node:stream/consumers";
import type { Command } from "commander";
import { inert, print, styled, warn } from "../output.js";
import { withProgress } from "../progress.js";
import { inSession } from "../session.js";

export function addModelCommands(program: Command): void {
  const models = program.command("models").description("list or pull chat models, or keep a server's key");

  models
    .command("list", { isDefault: true })
    .description("list the chat models; a star marks the one that answers")
    .action((_: object, command: Command) =>
      inSession(command, async ({ lectern, report }) =>
        report(await lectern.call("chatModels", {}), ({ models, current, notices }) => {
          for (const { name, bytes, remote, ...model } of models) {
            const abilities = (["tools", "thinking", "vision"] as const).filter((ability) => model[ability]);
            const facts = [
              bytes && `${(bytes / 1e9).toFixed(1)} GB`,
              ...abilities,
              remote && `runs at ${remote}`,
            ];
            print(
              `${name === current ? "*" : " "} ${inert(name)}  ${styled("dim", facts.filter(Boolean).join(", "))}`,
            );
          }
          notices.forEach(warn);
        }),
      ),
    );

  models
    .command("pull [name]")
    .description("have Ollama download a model (default: one that fits the free memory)")
    .action((name: string | undefined, _: object, command: Command) =>
      inSession(command, async ({ lectern, report }) => {
        const model = name ?? (await lectern.call("suggestModels", {})).best;
        await withProgress(lectern, lectern.call("pullModel", { model }));
        report({ model }, () => print(`Pulled ${inert(model)}.`));
      }),
    );

  models
    .command("key")
    .description("keep the key on standard input in the system's keychain, for the openaiUrl server")
    .action((_: object, command: Command) =>
      inSession(command, async ({ lectern, report }) => {
        const key = (await text(process.stdin)).trim();
        await lectern.call("setServerKey", { key });
        report({ kept: key !== "" }, ({ kept }) => print(kept ? "The key is kept." : "The key is deleted."));
      }),
    );

  program
    .command("agree <server>")
    .description("allow a server off this machine to be sent your questions and passages of your documents")
    .option("--revoke", "take the agreement back")
    .action((origin: string, { revoke }: { revoke?: boolean }, command: Command) =>
      inSession(command, async ({ lectern, report }) =>
        report({ servers: await lectern.call("agreeToServer", { origin, agreed: !revoke }) }, () =>
          print(`${inert(origin)} ${revoke ? "will not" : "may"} be sent your documents.`),
        ),
      ),
    );
}
