import { randomBytes } from "node:crypto";
import { type Command, InvalidArgumentError } from "commander";
import { print, warn } from "../output.js";
import { inSession } from "../session.js";

const LOOPBACK = ["127.0.0.1", "::1", "localhost"];
const DEFAULT_PORT = 5328;

function portNumber(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError("A port is a whole number up to 65535.");
}

export function addServeCommand(program: Command): void {
  program
    .command("serve")
    .description("serve the app to a browser, and the HTTP API")
    .option("--port <number>", "0 takes any that is free", portNumber, DEFAULT_PORT)
    .option("--host <address>", "where to listen", LOOPBACK[0])
    .addHelpText("after", "\nThe token is LECTERN_TOKEN, else a new one each time.")
    .action(({ port, host }: { port: number; host: string }, command: Command) =>
      inSession(
        command,
        async ({ lectern, report }) => {
          const { serve } = await import("../../http/server.js");
          const token = process.env.LECTERN_TOKEN || randomBytes(24).toString("base64url");
          const origin = await serve(lectern, { host, port, token });
          if (!LOOPBACK.includes(host))
            warn(
              "Other machines can reach this, unencrypted. Whoever has the token can read any file, and run any program, that you can.",
            );
          const url = `${origin}/#token=${encodeURIComponent(token)}`;
          report({ url, origin, token }, () => print(`Open ${url}\nCtrl-C stops Lectern.`));
          // A signal ends the session.
          await new Promise(() => {});
        },
        { watch: true },
      ),
    );
}
