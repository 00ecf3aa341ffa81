#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { toFailure } from "../base/errors.js";
import { readManifest } from "../base/package.js";
import { addAskCommands } from "./commands/ask.js";
import { addChatsCommands } from "./commands/chats.js";
import { addDoctorCommand } from "./commands/doctor.js";
import { addEvalCommand } from "./commands/eval.js";
import { addLibraryCommands } from "./commands/library.js";
import { addMcpCommand } from "./commands/mcp.js";
import { addMemoryCommands } from "./commands/memory.js";
import { addModelCommands } from "./commands/models.js";
import { addResearchCommands } from "./commands/research.js";
import { addSearchCommand } from "./commands/search.js";
import { addServeCommand } from "./commands/serve.js";
import { addSettingsCommands } from "./commands/settings.js";
import { addToolCommands } from "./commands/tools.js";
import { addTraceCommands } from "./commands/traces.js";
import { warn } from "./output.js";

const { version, description } = readManifest();

const program = new Command("lectern")
  .description(description)
  .version(version)
  .option("--data <folder>", "the library (default: LECTERN_DATA, else the desktop app's)")
  .option("--json", "write JSON alone to standard output")
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('Run "lectern --help" for the commands, or "lectern COMMAND --help" for one.')
  .exitOverride()
  .addHelpText(
    "after",
    `
Examples:
  lectern add ~/Documents/contracts
  lectern search "notice period" --in ~/Documents/contracts/lease.pdf
  lectern ask "How much notice must I give?"`,
  );

addLibraryCommands(program);
addSearchCommand(program);
addAskCommands(program);
addChatsCommands(program);
addResearchCommands(program);
addTraceCommands(program);
addMemoryCommands(program);
addToolCommands(program);
addModelCommands(program);
addEvalCommand(program);
addSettingsCommands(program);
addDoctorCommand(program);
addServeCommand(program);
addMcpCommand(program);

// As in `lectern list | head`.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode ? 2 : 0;
  else {
    const { code, message } = toFailure(error);
    warn(`lectern: ${message}`);
    process.exitCode = code === "invalid" ? 2 : 1;
  }
}
