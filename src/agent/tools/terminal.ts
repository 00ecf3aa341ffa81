import { once } from "node:events";
import { homedir } from "node:os";
import * as z from "zod";
import type { Run } from "../loop/model-call.js";
import { type Tool, tool } from "../loop/tool.js";
import { SECRET_NAME } from "./secrets.js";

const MOST_OUTPUT = 20_000;
/** How long a process that the command left behind may hold its output open. */
const LINGER_MS = 2000;

async function runCommand(command: string, { settings, signal }: Run): Promise<string> {
  const { startTethered } = await import("../../base/processes/tethered.js");
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !SECRET_NAME.test(name)));
  signal.throwIfAborted();
  const { child, end } = startTethered(command, [], { shell: true, cwd: homedir(), env });
  child.stdin.end();
  let output = "";
  const streams = [child.stdout, child.stderr];
  for (const stream of streams)
    stream.setEncoding("utf8").on("data", (text: string) => output.length < MOST_OUTPUT && (output += text));
  const stopReading = () => streams.forEach((stream) => stream.destroy());
  child.once("exit", () => setTimeout(stopReading, LINGER_MS).unref());
  const said = () => (output.length < MOST_OUTPUT ? output.trimEnd() : `${output.slice(0, MOST_OUTPUT)}…`);

  const late = AbortSignal.timeout(settings.toolTimeout * 1000);
  try {
    const [status, killer] = (await once(child, "close", { signal: AbortSignal.any([signal, late]) })) as [
      number | null,
      string,
    ];
    return status === 0
      ? said() || "It printed nothing."
      : `It ended with status ${status ?? killer}.\n${said()}`.trim();
  } catch (error) {
    if (!late.aborted) throw error;
  } finally {
    end();
    stopReading();
  }
  throw new Error(`It was stopped after ${settings.toolTimeout} seconds.\n${said()}`.trim());
}

/** It has no "always": each command is another thing to allow. */
export const terminal = (run: Run): Tool =>
  tool({
    name: "run_terminal",
    description: `Run a ${process.platform === "win32" ? "cmd.exe" : "shell"} command on the user's computer, in their home folder.`,
    reach: {},
    input: z.object({ command: z.string().trim().min(1) }),
    run: async ({ command }) => ({ text: await runCommand(command, run) }),
  });
