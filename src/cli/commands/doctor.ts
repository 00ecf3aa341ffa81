import type { Command } from "commander";
import { inert, print, styled } from "../output.js";
import { inSession } from "../session.js";

const COLOURS = { ok: "green", warning: "yellow", fault: "red" } as const;

export function addDoctorCommand(program: Command): void {
  program
    .command("doctor")
    .description("check the library, the models, Chroma and Ollama, and say how to mend each")
    .action((_: object, command: Command) =>
      inSession(command, async ({ lectern, report }) => {
        const result = await lectern.call("diagnose", {});
        report(result, ({ checks }) => {
          for (const { name, verdict, detail } of checks)
            print(`${styled(COLOURS[verdict], verdict.padEnd(9))}${name.padEnd(12)}${inert(detail)}`);
        });
        if (result.checks.some(({ verdict }) => verdict === "fault")) process.exitCode = 1;
      }),
    );
}
