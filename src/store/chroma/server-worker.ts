// Runs a Chroma server for as long as this process lives, which is as long as the core's does.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { isMainThread, Worker, workerData } from "node:worker_threads";
import { findChroma, loadBinding } from "./program.js";

// The binding's only entry blocks, so it gets a thread of its own.
if (!isMainThread && Array.isArray(workerData)) loadBinding().cli(["chroma", ...(workerData as string[])]);

/** Returns the server's process id. */
export async function start(folder: string, port: number): Promise<number> {
  const args = ["run", "--path", folder, "--host", "127.0.0.1", "--port", String(port)];
  // Chroma takes settings from these, among them an address to listen on and one to send traces to.
  for (const name of Object.keys(process.env)) if (name.startsWith("CHROMA_")) delete process.env[name];
  const program = findChroma();
  if (program.bundled) {
    new Worker(new URL(import.meta.url), { workerData: args }).once("exit", () => process.exit());
    // An orderly exit would wait for that thread.
    process.once("exit", () => process.kill(process.pid, "SIGKILL"));
    return process.pid;
  }
  const server = spawn(program.path, args, { stdio: "ignore", windowsHide: true });
  process.once("exit", () => server.kill("SIGKILL"));
  await once(server, "spawn");
  server.once("exit", () => process.exit());
  return server.pid!;
}
