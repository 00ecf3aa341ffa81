import { once } from "node:events";
import type { Client } from "@modelcontextprotocol/client";
import { messageOf } from "../../../base/errors.js";
import { expanded, identityOf, secretsHidden, type ServerConfig } from "./config.js";
import type { Connection } from "./connect.js";

const COMPLAINT_CHARACTERS = 300;

/** The servers that are running. Each starts when it is first needed, and afresh after any fault. */
export class Connections {
  private readonly open = new Map<string, Connection>();

  /** `work` and the start before it get so many seconds in all. No secret is in what it throws. */
  async use<T>(
    config: ServerConfig,
    { seconds, signal: stopped }: { seconds: number; signal: AbortSignal },
    work: (client: Client, options: { signal: AbortSignal; timeout: number }) => Promise<T>,
  ): Promise<T> {
    const [{ connect }, { ProtocolError }] = await Promise.all([
      import("./connect.js"),
      import("@modelcontextprotocol/client"),
    ]);
    stopped.throwIfAborted();
    const id = identityOf(config);
    const ended = new AbortController();
    const late = AbortSignal.timeout(seconds * 1000);
    const signal = AbortSignal.any([stopped, late]);
    // The library's own limit must not come first.
    const timeout = seconds * 2000;
    let connection = this.open.get(id);
    try {
      if (!connection) {
        const begun = (connection = connect(expanded(config), timeout));
        this.open.set(id, begun);
        begun.client.onclose = () => void this.drop(id, begun);
      }
      await Promise.race([connection.opened, once(signal, "abort", { signal: ended.signal })]);
      signal.throwIfAborted();
      return await work(connection.client, { signal, timeout });
    } catch (error) {
      // A server that answers with an error is alive and well.
      const isAlive = error instanceof ProtocolError && connection?.client.getServerVersion();
      if (!isAlive && !stopped.aborted) await this.drop(id, connection);
      stopped.throwIfAborted();
      const hide = secretsHidden(config);
      const complaint = isAlive
        ? ""
        : hide(connection?.complaint() ?? "")
            .trim()
            .slice(-COMPLAINT_CHARACTERS);
      const cause = late.aborted ? `It did not answer in ${seconds} seconds.` : hide(messageOf(error));
      // eslint-disable-next-line preserve-caught-error -- the cause may hold a secret
      throw new Error([cause, complaint].filter(Boolean).join("\n"));
    } finally {
      ended.abort();
    }
  }

  /** Ends every server but those with these identities. */
  async keepOnly(ids: string[]): Promise<void> {
    await Promise.all(
      [...this.open].filter(([id]) => !ids.includes(id)).map(([id, connection]) => this.drop(id, connection)),
    );
  }

  private async drop(id: string, connection?: Connection): Promise<void> {
    if (!connection || this.open.get(id) !== connection) return;
    this.open.delete(id);
    await connection.close();
  }
}
