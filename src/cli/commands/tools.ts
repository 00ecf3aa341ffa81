import type { Command } from "commander";
import type { McpServer } from "../../agent/tools/mcp/servers.js";
import type { SkillList } from "../../agent/tools/skills.js";
import type { Lectern } from "../../api/lectern.js";
import { readInput } from "../input.js";
import { inert, print, styled, warn } from "../output.js";
import { inSession } from "../session.js";

const BUILT_IN = {
  "search_knowledge_base, list_documents, read_document": "Read the library.",
  run_code: "Computes, over every row of a spreadsheet.",
  look_at: "Sees a PDF page or a picture, with a model that has vision.",
  use_skill: 'Loads a skill. "lectern skills" lists them.',
};
const DESCRIPTION_CHARACTERS = 110;

const printEntry = (name: string, description: string, state = "") =>
  print(`  ${inert(name)}${state && styled("yellow", ` (${state})`)}\n    ${styled("dim", description)}`);

function printServers({ mcpServers }: { mcpServers: McpServer[] }): void {
  if (!mcpServers.length)
    print('There are no MCP servers. "lectern tools add FILE" takes the usual mcpServers JSON.');
  for (const { name, target, enabled, tools, failure } of mcpServers) {
    print(`${styled("bold", name)}${enabled ? "" : styled("yellow", " (off)")}  ${styled("dim", target)}`);
    if (!enabled) continue;
    if (failure) print(styled("red", `  It cannot be used: ${failure}`));
    for (const { name, description, always } of tools)
      printEntry(name, description.slice(0, DESCRIPTION_CHARACTERS), always ? "always allowed" : "");
  }
}

function printSkills({ skills, folder, notices }: SkillList): void {
  for (const { name, description, enabled } of skills) printEntry(name, description, enabled ? "" : "off");
  print(`\nTo add one, put a folder with a SKILL.md in ${inert(folder)}`);
  notices.forEach(warn);
}

/** Makes the change, and lists the servers as they then are. */
const listAfter = (command: Command, change: (lectern: Lectern) => Promise<McpServer[]>) =>
  inSession(command, async ({ lectern, report }) =>
    report({ mcpServers: await change(lectern) }, printServers),
  );

export function addToolCommands(program: Command): void {
  const tools = program.command("tools").description("see the model's tools, and add MCP servers");
  tools
    .command("list", { isDefault: true })
    .description("list the tools, asking each MCP server that is on for its own")
    .action((_: object, command: Command) =>
      inSession(command, async ({ lectern, report }) => {
        const { terminal } = await lectern.call("settings", {});
        report({ terminal, mcpServers: await lectern.call("mcpServers", { refresh: true }) }, (listed) => {
          print(styled("bold", "Built in"));
          for (const [name, description] of Object.entries(BUILT_IN)) printEntry(name, description);
          const advice = terminal
            ? "Asks before every command."
            : '"lectern config terminal true" turns it on.';
          printEntry("run_terminal", advice, terminal ? "" : "off");
          print();
          printServers(listed);
        });
      }),
    );
  tools
    .command("add <file>")
    .description(
      'add the servers of a {"mcpServers": {…}} file, or of standard input with "-", and start them',
    )
    .action((file: string, _: object, command: Command) =>
      listAfter(command, async (lectern) =>
        lectern.call("addMcpServers", { config: await readInput(file, String) }),
      ),
    );
  for (const state of ["on", "off"])
    tools
      .command(`${state} <server>`)
      .description(`turn an MCP server ${state}`)
      .action((name: string, _: object, command: Command) =>
        listAfter(command, (lectern) => lectern.call("switchMcpServer", { name, enabled: state === "on" })),
      );
  tools
    .command("remove <server>")
    .description("forget an MCP server")
    .action((name: string, _: object, command: Command) =>
      listAfter(command, (lectern) => lectern.call("removeMcpServer", { name })),
    );
  tools
    .command("revoke [name]")
    .description('take back "always" from a tool, from a server\'s tools, or from all')
    .action((name: string | undefined, _: object, command: Command) =>
      listAfter(command, (lectern) => lectern.call("revokeAlways", { name })),
    );

  program
    .command("skills")
    .description("list the skills")
    .action((_: object, command: Command) =>
      inSession(command, async ({ lectern, report }) =>
        report(await lectern.call("skills", {}), printSkills),
      ),
    );
}
