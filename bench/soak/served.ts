import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Input, Method, Output } from "../../src/api/lectern.js";
import { LECTERN } from "../processes.js";

export interface Member {
  pid: number;
  megabytes: number;
  role: "core" | "chroma" | "worker" | "other";
}

/** `lectern serve` in a process group of its own, which also holds whatever it leaves behind. */
export class Served {
  private constructor(
    private readonly child: ChildProcess,
    private readonly data: string,
    private readonly address: { origin: string; token: string },
  ) {}

  static async start(data: string): Promise<Served> {
    const [node, ...args] = [...LECTERN, "--data", data, "serve", "--port", "0", "--json"];
    const child = spawn(node, args, { detached: true, stdio: ["ignore", "pipe", "inherit"] });
    process.once("exit", () => child.kill("SIGKILL"));
    for await (const line of createInterface(child.stdout))
      return new Served(child, data, JSON.parse(line) as Served["address"]);
    throw new Error("lectern serve did not start.");
  }

  async call<Name extends Method>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    const { origin, token } = this.address;
    // The server may close a kept connection just as it is used again.
    const response = await fetch(`${origin}/api/${name}`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json", connection: "close" },
      body: JSON.stringify(input),
    });
    if (!response.ok) throw new Error(`${name} failed: ${await response.text()}`);
    return (await response.json()) as Output<Name>;
  }

  /** The processes of its group that are alive. */
  members(): Member[] {
    const table = execFileSync("ps", ["-A", "-ww", "-o", "pid=,pgid=,rss=,stat=,args="], {
      maxBuffer: Infinity,
    });
    const rows = table
      .toString()
      .split("\n")
      .map((line) => line.trim().split(/\s+/));
    return rows
      .filter(([, group, , state]) => Number(group) === this.child.pid && !state!.startsWith("Z"))
      .map(([pid, , kilobytes, , ...args]) => ({
        pid: Number(pid),
        megabytes: Number(kilobytes) / 1024,
        role: Number(pid) === this.child.pid ? "core" : this.roleOf(args.join(" ")),
      }));
  }

  async stop(): Promise<void> {
    if (this.child.kill("SIGTERM")) await once(this.child, "exit");
  }

  private roleOf(command: string): Member["role"] {
    if (command.includes("chroma/server-worker") || command.includes(this.data)) return "chroma";
    return command.includes("node-child.js") ? "worker" : "other";
  }
}
