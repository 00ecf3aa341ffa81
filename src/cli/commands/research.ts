import type { Command } from "commander";
import { collect } from "../input.js";
import { inert, print, styled } from "../output.js";
import { isScoped, scopeOf, type ScopeOptions, withScopeOptions } from "../scope-options.js";
import { inSession } from "../session.js";

interface Options extends ScopeOptions {
  model?: string;
  yes?: boolean;
  each?: boolean;
  outline?: string;
  searches?: number;
  resume?: string;
  output?: string[];
}

const OUTPUT = "save it as .md, .pdf or, for a table, .csv (repeatable)";
const flow = () => import("../research-flow.js");

export function addResearchCommands(program: Command): void {
  withScopeOptions(program.command("research [topic...]"))
    .description("write a report with references or, with --each, ask every document one question")
    .option(
      "--model <name>",
      'an Ollama model, "openai:NAME", or "none" to quote (default: the chatModel setting)',
    )
    .option("-y, --yes", "accept the outline")
    .option("--outline <file>", 'use this outline: a "heading | question" on each line')
    .option("--each", "give a table, with a cited answer from each document")
    .option("--searches <n>", "the most for one section (default: 3, and 1 with --each)", Number)
    .option("--resume <id>", "run a saved outline, or go on with research that was stopped")
    .option("-o, --output <file>", OUTPUT, collect)
    .addHelpText(
      "after",
      `
Examples:
  lectern research "Compare these annual reports" --in ~/reports -o comparison.pdf
  lectern research --each "How much notice must I give?" --in ~/leases -o notice.csv`,
    )
    .action((words: string[], options: Options, command: Command) => {
      const { model, each, resume, searches, output = [] } = options;
      if (Boolean(resume) === words.length > 0) command.error("error: give either a topic or --resume");
      if (resume && (each || searches || isScoped(options)))
        command.error(
          "error: --resume keeps what the research was begun with, but for --model and --outline",
        );
      return inSession(command, async (session) => {
        const { lectern } = session;
        const { checkOutputs, conduct, planned, readOutline, reviewed } = await flow();
        const outline = options.outline === undefined ? undefined : await readOutline(options.outline);
        const saved = resume ? await lectern.call("research", { researchId: resume }) : undefined;
        const kind = saved?.kind ?? (each ? "table" : "report");
        await checkOutputs(session, output, kind);
        if (saved && outline) await lectern.call("editOutline", { researchId: saved.id, outline });
        const topic = words.join(" ");
        const research =
          saved ?? (await planned(session, { ...scopeOf(options), topic, kind, outline, searches, model }));
        if (saved || each || outline || options.yes || (await reviewed(session, research)))
          await conduct(session, research.id, { model, output });
      });
    });

  const reports = program.command("reports").description("list, show, export, stop or delete saved research");

  reports
    .command("list", { isDefault: true })
    .description("list the reports and tables")
    .action((_: object, command: Command) =>
      inSession(command, async ({ lectern, report }) =>
        report({ reports: await lectern.call("listResearch", {}) }, ({ reports }) => {
          if (!reports.length) print('No research. Begin some with "lectern research TOPIC".');
          for (const { id, createdAt, kind, state, topic } of reports) {
            const facts = `${new Date(createdAt).toLocaleDateString("sv")}  ${kind.padEnd(6)}  ${state.padEnd(11)}`;
            print(`${id}  ${styled("dim", facts)}  ${inert(topic)}`);
          }
        }),
      ),
    );

  reports
    .command("show <id>")
    .description("print it as Markdown, as far as it has come")
    .action((researchId: string, _: object, command: Command) =>
      inSession(command, async ({ lectern, report }) =>
        report(await lectern.call("research", { researchId }), ({ report }) =>
          print(inert(report.trimEnd())),
        ),
      ),
    );

  reports
    .command("export <id> <files...>")
    .description(OUTPUT)
    .action((researchId: string, files: string[], _: object, command: Command) =>
      inSession(command, async (session) => {
        const { checkOutputs, save } = await flow();
        await checkOutputs(session, files, (await session.lectern.call("research", { researchId })).kind);
        session.report({ saved: await save(session, researchId, files) }, () => {});
      }),
    );

  for (const [name, method, description, past] of [
    ["stop", "stopResearch", "stop it, in whichever program it runs", "stopped"],
    ["delete", "deleteResearch", "delete it and its traces", "deleted"],
  ] as const)
    reports
      .command(`${name} <id>`)
      .description(description)
      .action((researchId: string, _: object, command: Command) =>
        inSession(command, async ({ lectern, report }) => {
          await lectern.call(method, { researchId });
          report({ [past]: researchId }, () => print(`It is ${past}.`));
        }),
      );
}
