import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { withDeadline } from "../../base/async.js";
import type { OllamaState } from "../chat/chat-model.js";
import { remoteOrigin } from "../consent.js";
import { ollamaClient, ollamaUrl } from "./client.js";

const PROBE_MS = 5000;
const START_MS = 30_000;
const STOP_MS = 3000;

/** A desktop app's PATH lacks the folders that Ollama's installers use. */
function findProgram(): string | undefined {
  const { PATH = "", LOCALAPPDATA = "" } = process.env;
  const installed =
    process.platform === "win32"
      ? [join(LOCALAPPDATA, "Programs", "Ollama")]
      : ["/usr/local/bin", "/opt/homebrew/bin", "/Applications/Ollama.app/Contents/Resources"];
  return [...PATH.split(delimiter), ...installed]
    .filter(isAbsolute)
    .map((folder) => join(folder, process.platform === "win32" ? "ollama.exe" : "ollama"))
    .find(existsSync);
}

/** The user's Ollama. One that had to be started here is stopped again on closing. */
export class OllamaServer {
  private child?: ChildProcess;
  private starting?: Promise<OllamaState>;

  constructor(private readonly closing: AbortSignal) {}

  async state(): Promise<OllamaState> {
    try {
      await (await ollamaClient(withDeadline(this.closing, PROBE_MS))).version();
      return "running";
    } catch {
      return remoteOrigin(ollamaUrl()) || findProgram() ? "stopped" : "missing";
    }
  }

  start(): Promise<OllamaState> {
    return (this.starting ??= this.launch().finally(() => (this.starting = undefined)));
  }

  async close(): Promise<void> {
    const { child } = this;
    if (!child?.kill()) return;
    await once(child, "exit", { signal: AbortSignal.timeout(STOP_MS) }).catch(() => child.kill("SIGKILL"));
  }

  private async launch(): Promise<OllamaState> {
    const state = await this.state();
    if (state !== "stopped" || remoteOrigin(ollamaUrl()) || this.closing.aborted) return state;
    const gone = () => (this.child = undefined);
    this.child ??= spawn(findProgram()!, ["serve"], {
      // It listens on loopback whatever OLLAMA_HOST binds, and does not call home.
      env: { OLLAMA_NO_CLOUD: "1", ...process.env, OLLAMA_HOST: ollamaUrl() },
      stdio: "ignore",
      windowsHide: true,
    })
      .once("exit", gone)
      .once("error", gone);
    for (const deadline = Date.now() + START_MS; this.child && Date.now() < deadline; await sleep(100))
      if ((await this.state()) === "running") return "running";
    return this.state();
  }
}
