import type { ChildProcessWithoutNullStreams, SpawnOptionsWithoutStdio } from "node:child_process";
import spawn from "cross-spawn";

/** Waits for its input to end, as it does when the core does, even by SIGKILL. Then it ends the process group. */
const KEEPER = 'read _; kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0"';

export interface Tethered {
  child: ChildProcessWithoutNullStreams;
  /** Ends the program, and whatever it started. */
  end: () => void;
}

/** Starts somebody else's program so that neither it nor its children outlive the core. */
export function startTethered(command: string, args: string[], options: SpawnOptionsWithoutStdio): Tethered {
  const isWindows = process.platform === "win32";
  // Windows itself ends a child that is not detached. Elsewhere, detaching gives it a process group of its own.
  const child = spawn(command, args, { ...options, detached: !isWindows, windowsHide: true });
  child.stdin!.on("error", () => {});
  const tethered = { child: child as ChildProcessWithoutNullStreams, end: () => {} };
  if (!child.pid) return tethered;
  const pid = String(child.pid);
  if (isWindows) {
    const killTree = () =>
      spawn("taskkill", ["/pid", pid, "/t", "/f"], { stdio: "ignore", windowsHide: true });
    return {
      ...tethered,
      end: () => void (child.exitCode === null && killTree().on("error", () => child.kill())),
    };
  }
  const keeper = spawn("/bin/sh", ["-c", KEEPER, pid], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    env: { PATH: "/bin:/usr/bin" },
  });
  keeper.on("error", () => child.kill("SIGKILL")).unref();
  const end = () => void keeper.stdin?.destroy();
  child.once("exit", end);
  return { ...tethered, end };
}
