import { once } from "node:events";
import { homedir } from "node:os";
import {
  Client,
  ReadBuffer,
  serializeMessage,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import { readManifest } from "../../../base/package.js";
import { startTethered, type Tethered } from "../../../base/processes/tethered.js";
import type { ServerConfig } from "./config.js";

const KEPT_COMPLAINT = 4000;

/** The library's own transport leaves a hung server, and any server's children, running when the core is killed. */
function stdioTransport(
  { command, args = [], env, cwd }: ServerConfig,
  complain: (text: string) => void,
): Transport {
  let server: Tethered | undefined;
  const buffer = new ReadBuffer();
  const receive = (chunk: Buffer) => {
    buffer.append(chunk);
    for (;;)
      try {
        const message = buffer.readMessage();
        if (!message) return;
        transport.onmessage?.(message);
      } catch {
        // Servers log to standard output by mistake.
      }
  };
  const transport: Transport = {
    async start() {
      // The folder is fixed, or a relative path would name another program wherever Lectern was started.
      server = startTethered(command!, args, {
        cwd: cwd ?? homedir(),
        env: { ...getDefaultEnvironment(), ...env },
      });
      const { child } = server;
      child.stdout.on("data", (chunk: Buffer) => {
        try {
          receive(chunk);
        } catch {
          complain("Its message is too long.");
          void transport.close();
        }
      });
      child.stderr.setEncoding("utf8").on("data", complain);
      child.on("error", () => {}).once("close", () => transport.onclose?.());
      await once(child, "spawn");
    },
    send: (message) => Promise.resolve(void server?.child.stdin.write(serializeMessage(message))),
    close() {
      server?.end();
      for (const stream of server?.child.stdio ?? []) stream?.destroy();
      return Promise.resolve();
    },
  };
  return transport;
}

export interface Connection {
  client: Client;
  /** Settles once the server has answered. */
  opened: Promise<void>;
  /** The end of what it has written to standard error. */
  complaint: () => string;
  close: () => Promise<void>;
}

/** The client declares no abilities, so a server cannot ask for the model, the user or the file system. */
export function connect(config: ServerConfig, timeout: number): Connection {
  const { version } = readManifest();
  const client = new Client({ name: "lectern", version });
  let complaint = "";
  const OverHttp = config.type === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
  const transport = config.url
    ? // The client follows no redirect to another origin, which the user never saw.
      new OverHttp(new URL(config.url), { requestInit: { headers: config.headers } })
    : stdioTransport(config, (text) => (complaint = (complaint + text).slice(-KEPT_COMPLAINT)));
  return {
    client,
    opened: client.connect(transport, { timeout }),
    complaint: () => complaint,
    close: () => transport.close().catch(() => {}),
  };
}
