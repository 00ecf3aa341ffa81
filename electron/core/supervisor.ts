import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { MessageChannelMain, type MessagePortMain, type UtilityProcess, utilityProcess } from "electron";
import { packagePath } from "#core/base/package.js";
import type { ToCore, ToMain } from "./messages.js";

const CLOSE_TIMEOUT_MS = 5000;
/** How long a worker has to notice that its core has gone, and to stop what it started. */
const WORKER_GRACE_MS = 2000;
/** A core that dies this many times in a row, each soon after starting, is not started again. */
const MAX_EARLY_DEATHS = 5;
const EARLY_MS = 10_000;

interface Listeners {
  /** The ports to the core before are dead. */
  restarted(): void;
  gaveUp(): void;
}

/** Keeps a core running, and starts its workers for it. */
export class Supervisor {
  private core?: UtilityProcess;
  private earlyDeaths = 0;
  private closing = false;

  constructor(private readonly listeners: Listeners) {
    this.start();
  }

  /** A new port for a page to call the core through. */
  connect(): MessagePortMain {
    const { port1, port2 } = new MessageChannelMain();
    this.core?.postMessage({ kind: "page" } satisfies ToCore, [port1]);
    return port2;
  }

  async close(): Promise<void> {
    this.closing = true;
    if (!this.core) return;
    this.core.postMessage({ kind: "close" } satisfies ToCore);
    await Promise.race([once(this.core, "exit"), sleep(CLOSE_TIMEOUT_MS)]);
  }

  private start(): void {
    const startedAt = Date.now();
    const core = (this.core = fork("core-process", "Lectern core", "inherit"));
    superviseWorkers(core);
    core.once("exit", () => {
      this.core = undefined;
      if (this.closing) return;
      this.earlyDeaths = Date.now() - startedAt < EARLY_MS ? this.earlyDeaths + 1 : 0;
      if (this.earlyDeaths >= MAX_EARLY_DEATHS) return this.listeners.gaveUp();
      this.start();
      this.listeners.restarted();
    });
  }
}

function superviseWorkers(core: UtilityProcess): void {
  const workers = new Map<number, UtilityProcess>();
  const tellCore = (message: ToCore, ports?: MessagePortMain[]) => core.postMessage(message, ports);

  core.on("message", (message: ToMain) => {
    const { id } = message;
    if (message.kind === "kill") return kill(workers.get(id));
    // Libraries print warnings about the files that they read.
    const worker = fork("worker-process", "Lectern worker", "ignore");
    const { port1, port2 } = new MessageChannelMain();
    workers.set(id, worker);
    worker.postMessage(message.module, [port1]);
    tellCore({ kind: "spawned", id }, [port2]);
    worker.once("exit", () => {
      workers.delete(id);
      tellCore({ kind: "exited", id });
    });
  });
  // A worker that is stuck in a parser never sees its port close.
  core.once("exit", () => setTimeout(() => workers.forEach(kill), WORKER_GRACE_MS));
}

const fork = (entry: string, serviceName: string, stdio: "inherit" | "ignore") =>
  utilityProcess.fork(packagePath(`dist/electron/core/${entry}.js`), [], { serviceName, stdio });

/** `UtilityProcess.kill` only asks, and does nothing to a process that is still starting. */
function kill(worker?: UtilityProcess): void {
  if (!worker?.pid) return void worker?.once("spawn", () => kill(worker));
  try {
    process.kill(worker.pid, "SIGKILL");
  } catch {
    // It has just gone.
  }
}
