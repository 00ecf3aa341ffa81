import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { Agent, fetch } from "undici";
import type { Event } from "../src/api/events.js";
import type { Input, Method, Output } from "../src/api/lectern.js";
import { LECTERN } from "./processes.js";

/** Starts `lectern serve`, and returns once it has answered a call. `detached` gives it a process group of its own. */
export async function serve(library: string, { detached = false } = {}) {
  const [node, ...args] = [...LECTERN, "--data", library, "serve", "--port", "0", "--json"];
  const child = spawn(node, args, { detached, stdio: ["ignore", "pipe", "inherit"] });
  process.once("exit", () => child.kill("SIGKILL"));
  const [line] = (await once(createInterface(child.stdout), "line")) as [string];
  const { origin, token } = JSON.parse(line) as Record<"origin" | "token", string>;
  // `add` answers only when all is indexed. And the server may close a kept connection just as it is used again.
  const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0, pipelining: 0 });
  const request = { headers: { authorization: `Bearer ${token}` }, dispatcher };

  async function call<Name extends Method>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    const body = JSON.stringify(input);
    const response = await fetch(`${origin}/api/${name}`, { ...request, method: "POST", body });
    if (!response.ok) throw new Error(`${name} failed: ${await response.text()}`);
    return (await response.json()) as Output<Name>;
  }
  await call("overview", {});
  return {
    pid: child.pid!,
    call,
    async subscribe(listener: (event: Event) => void): Promise<void> {
      const events = Readable.fromWeb((await fetch(`${origin}/api/events`, request)).body!);
      createInterface(events)
        .on("line", (line) => line.startsWith("data: ") && listener(JSON.parse(line.slice(6)) as Event))
        // The stream breaks off when the server ends.
        .on("error", () => {});
    },
    async close(): Promise<void> {
      if (child.kill()) await once(child, "exit");
      await dispatcher.destroy();
    },
  };
}
