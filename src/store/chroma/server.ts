import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Host } from "../../base/processes/host.js";
import { startWorker } from "../../base/processes/worker.js";
import { tryLock } from "../lock.js";
import type { Store } from "../store.js";
import type * as ServerWorker from "./server-worker.js";

export interface ChromaAddress {
  url: string;
  tenant: string;
  database: string;
  token?: string;
}

export interface ChromaServer extends ChromaAddress {
  /** Stops the server if this process started it. */
  stop(): Promise<void>;
}

const START_TIMEOUT_MS = 60_000;
const POLL_MS = 50;
const DATABASE = "lectern";

/** The server that is running, if one is. `ready` once it has the library's tenant. */
interface Running {
  url: string;
  pid: number;
  ready: boolean;
}

export const chromaFolder = (store: Store): string => join(store.folder, "chroma");

/** The library's own Chroma, on loopback. The first process to need it starts it, and the others attach. */
export async function privateChroma(store: Store, host: Host, closing: AbortSignal): Promise<ChromaServer> {
  const signal = AbortSignal.any([closing, AbortSignal.timeout(START_TIMEOUT_MS)]);
  // Chroma has no authentication, but tenants cannot be listed: the name serves as a password.
  const tenant = store.db.transaction(() => {
    if (!store.db.fact("chromaTenant")) store.db.setFact("chromaTenant", randomBytes(16).toString("hex"));
    return store.db.fact<string>("chromaTenant")!;
  });
  for (;;) {
    const unlock = tryLock(join(store.folder, "chroma.lock"));
    if (unlock) return launch({ store, host, tenant, signal, unlock });
    const running = store.db.fact<Running | null>("chromaServer");
    if (running?.ready && (await serves(running.url, tenant)))
      return { url: running.url, tenant, database: DATABASE, stop: async () => {} };
    await sleep(POLL_MS, undefined, { signal });
  }
}

interface Launch {
  store: Store;
  host: Host;
  tenant: string;
  signal: AbortSignal;
  unlock: () => void;
}

async function launch({ store, host, tenant, signal, unlock }: Launch): Promise<ChromaServer> {
  const worker = startWorker<typeof ServerWorker>(host, "store/chroma/server-worker");
  let pid: number | undefined;
  let exited = false;
  const gone = worker.exited.then(() => {
    exited = true;
    // A server from PATH is the worker's child, and would outlive a worker that was killed.
    if (pid) kill(pid);
    unlock();
  });
  const stop = () => worker.stop().then(() => gone);
  try {
    await endOrphan(store, tenant);
    const port = await freePort();
    const url = `http://127.0.0.1:${port}`;
    pid = await worker.remote.start(chromaFolder(store), port);
    store.db.setFact("chromaServer", { url, pid, ready: false } satisfies Running);
    while (!(await answers(`${url}/api/v2/heartbeat`))) {
      if (exited) {
        // Most likely a kill damaged its files, and they can be rebuilt.
        rmSync(chromaFolder(store), { recursive: true, force: true });
        throw new Error("the server stopped while starting");
      }
      await sleep(POLL_MS, undefined, { signal });
    }
    if (!(await serves(url, tenant))) await createTenant(url, tenant);
    store.db.setFact("chromaServer", { url, pid, ready: true } satisfies Running);
    return { url, tenant, database: DATABASE, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** A server whose owner and worker were both killed at once would write to the same folder as the new one. */
async function endOrphan(store: Store, tenant: string): Promise<void> {
  const last = store.db.fact<Running | null>("chromaServer");
  store.db.setFact("chromaServer", null);
  if (last && (await serves(last.url, tenant))) kill(last.pid);
}

async function createTenant(url: string, tenant: string): Promise<void> {
  const { AdminClient } = await import("chromadb");
  const admin = new AdminClient({ host: "127.0.0.1", port: Number(new URL(url).port), ssl: false });
  if (!(await answers(`${url}/api/v2/tenants/${tenant}`))) await admin.createTenant({ name: tenant });
  await admin.createDatabase({ name: DATABASE, tenant });
}

const serves = (url: string, tenant: string) =>
  answers(`${url}/api/v2/tenants/${tenant}/databases/${DATABASE}`);

async function answers(url: string): Promise<boolean> {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(5000) });
    await response.arrayBuffer();
    return response.ok;
  } catch {
    return false;
  }
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

function kill(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has already gone.
  }
}
