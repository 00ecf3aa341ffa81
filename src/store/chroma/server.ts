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
import type { ChromaAddress } from "./client.js";
import type * as ServerWorker from "./server-worker.js";

export interface ChromaServer extends ChromaAddress {
  /** Stops the server if this process started it. `discard` deletes its files too, which can be rebuilt. */
  stop(options?: { discard: boolean }): Promise<void>;
}

interface Need {
  store: Store;
  host: Host;
  signal: AbortSignal;
  /** If it falls to this process to start the server, it starts on an empty folder. */
  startEmpty: boolean;
}

const START_TIMEOUT_MS = 60_000;
const POLL_MS = 50;
const DATABASE = "lectern";

/** The server that was started last. `ready` once it has the library's tenant. */
interface Running {
  url: string;
  pid: number;
  ready: boolean;
  /** A copy of a library inherits this record, but not the server. */
  folder: string;
}

export const chromaFolder = (store: Store): string => join(store.folder, "chroma");

/** The library's own Chroma, on loopback. The first process to need it starts it, and the others attach. */
export async function privateChroma(need: Need): Promise<ChromaServer> {
  const { store } = need;
  // Chroma has no authentication, but tenants cannot be listed: the name serves as a password.
  const tenant = store.db.transaction(() => {
    if (!store.db.fact("chromaTenant")) store.db.setFact("chromaTenant", randomBytes(16).toString("hex"));
    return store.db.fact<string>("chromaTenant")!;
  });
  return poll(need.signal, async () => {
    const unlock = tryLock(join(store.folder, "chroma.lock"));
    if (unlock) return launch(need, tenant, unlock);
    const running = lastStarted(store);
    if (running?.ready && (await serves(running.url, tenant)))
      return { url: running.url, tenant, database: DATABASE, stop: async () => {} };
  });
}

/** The lock is held until `stop`, or until the server dies, when another process may take over. */
async function launch(
  { store, host, signal, startEmpty }: Need,
  tenant: string,
  unlock: () => void,
): Promise<ChromaServer> {
  const folder = chromaFolder(store);
  const empty = () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  const worker = startWorker<typeof ServerWorker>(host, "store/chroma/server-worker");
  let pid: number | undefined;
  let exited = false;
  const gone = worker.exited.then(() => {
    exited = true;
    // A server from PATH is the worker's child, and would outlive a worker that was killed.
    if (pid) kill(pid);
    unlock();
  });
  const stop: ChromaServer["stop"] = async (options) => {
    await worker.stop().then(() => gone);
    const unlock = options?.discard && tryLock(join(store.folder, "chroma.lock"));
    if (!unlock) return;
    try {
      empty();
    } finally {
      unlock();
    }
  };
  try {
    await endOrphan(store, tenant);
    if (startEmpty) empty();
    const port = await freePort();
    const url = `http://127.0.0.1:${port}`;
    pid = await worker.remote.start(folder, port);
    store.db.setFact("chromaServer", { url, pid, folder, ready: false } satisfies Running);
    await poll(signal, async () => {
      if (exited) throw new Error("the server stopped while starting");
      return (await listens(url)) || undefined;
    });
    if (!(await serves(url, tenant))) await createTenant(url, tenant);
    store.db.setFact("chromaServer", { url, pid, folder, ready: true } satisfies Running);
    return { url, tenant, database: DATABASE, stop };
  } catch (error) {
    // A server that ran and then failed has most likely had its files damaged by a kill.
    await stop({ discard: pid !== undefined && !signal.aborted });
    throw error;
  }
}

async function poll<T>(signal: AbortSignal, look: () => Promise<T | undefined>): Promise<T> {
  for (const deadline = Date.now() + START_TIMEOUT_MS; Date.now() < deadline;) {
    const result = await look();
    if (result) return result;
    await sleep(POLL_MS, undefined, { signal });
  }
  throw new Error(`the server did not start in ${START_TIMEOUT_MS / 1000} seconds`);
}

function lastStarted(store: Store): Running | undefined {
  const running = store.db.fact<Running | null>("chromaServer");
  return running?.folder === chromaFolder(store) ? running : undefined;
}

/** A server whose owner and worker were both killed at once would write to the same folder as the new one. */
async function endOrphan(store: Store, tenant: string): Promise<void> {
  const last = lastStarted(store);
  store.db.setFact("chromaServer", null);
  if (last && (await (last.ready ? serves(last.url, tenant) : listens(last.url)))) kill(last.pid);
}

async function createTenant(url: string, tenant: string): Promise<void> {
  const { AdminClient } = await import("chromadb");
  const admin = new AdminClient({ host: "127.0.0.1", port: Number(new URL(url).port), ssl: false });
  if (!(await answers(`${url}/api/v2/tenants/${tenant}`))) await admin.createTenant({ name: tenant });
  await admin.createDatabase({ name: DATABASE, tenant });
}

const listens = (url: string) => answers(`${url}/api/v2/heartbeat`);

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
