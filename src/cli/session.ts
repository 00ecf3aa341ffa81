import { constants } from "node:os";
import type { Command } from "commander";
import type { Lectern } from "../api/lectern.js";
import { print } from "./output.js";

export interface Session {
  lectern: Lectern;
  json: boolean;
  /** True once a signal has asked the command to end. */
  isEnding: () => boolean;
  /** Writes a result as one line of JSON or, for people, through `render`. */
  report: <Result>(result: Result, render: (result: Result) => void) => void;
}

/** Opens the library for one command. The core is loaded only here, so that `--help` is instant. */
export async function inSession(
  command: Command,
  work: (session: Session) => Promise<void>,
  { watch = false } = {},
): Promise<void> {
  const { data, json = false } = command.optsWithGlobals<{ data?: string; json?: boolean }>();
  const [{ openLectern }, { nodeHost }] = await Promise.all([
    import("../api/lectern.js"),
    import("../base/processes/node-host.js"),
  ]);
  // Libraries print to the console, and standard output is for results.
  console.log = console.error;
  const lectern = openLectern({ host: nodeHost, folder: data, watch });
  let closing: Promise<void> | undefined;
  const close = () => (closing ??= lectern.close());
  // Closing keeps what is finished and spares Chroma's files. A second signal ends the process at once.
  for (const signal of ["SIGINT", "SIGTERM"] as const)
    process.once(signal, () => void close().finally(() => process.exit(128 + constants.signals[signal])));
  try {
    await work({
      lectern,
      json,
      isEnding: () => closing !== undefined,
      report: (result, render) => (json ? print(JSON.stringify(result)) : render(result)),
    });
  } finally {
    await close();
  }
}
