import { execFileSync } from "node:child_process";

export interface Member {
  pid: number;
  megabytes: number;
  role: "core" | "chroma" | "worker" | "other";
}

/** The living processes of the group that a library's core leads, which also holds whatever it has left behind. */
export function membersOf(core: number, library: string): Member[] {
  const roleOf = (command: string): Member["role"] => {
    if (command.includes("chroma/server-worker") || command.includes(library)) return "chroma";
    return command.includes("node-child.js") ? "worker" : "other";
  };
  return execFileSync("ps", ["-A", "-ww", "-o", "pid=,pgid=,rss=,stat=,args="], { maxBuffer: Infinity })
    .toString()
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, group, , state]) => Number(group) === core && !state!.startsWith("Z"))
    .map(([pid, , kilobytes, , ...args]) => ({
      pid: Number(pid),
      megabytes: Number(kilobytes) / 1024,
      role: Number(pid) === core ? "core" : roleOf(args.join(" ")),
    }));
}
