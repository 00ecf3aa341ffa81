// Runs a Chroma server for as long as this process lives, which is as long as the core's does.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { isMainThread, Worker, workerData } from "node:worker_threads";

interface Binding {
  cli(argv: string[]): void;
}

/** Loaded by name: chromadb's own launcher refuses Windows on x64, though it ships a binding for it. */
function loadBinding(): Binding {
  const suffix = { linux: "-gnu", win32: "-msvc" }[process.platform as string] ?? "";
  return createRequire(import.meta.resolve("chromadb"))(
    `chromadb-js-bindings-${process.platform}-${process.arch}${suffix}`,
  ) as Binding;
}

// The binding's only entry blocks for good, so it gets a thread of its own.
if (!isMainThread && Array.isArray(workerData)) loadBinding().cli(["chroma", ...(workerData as string[])]);

/** Starts the server that comes with the chromadb package, else the `chroma` on PATH. Returns the server's process id. */
export async function start(folder: string, port: number): Promise<number> {
  const args = ["run", "--path", folder, "--host", "127.0.0.1", "--port", String(port)];
  // Chroma takes settings from these, among them an address to listen on and one to send traces to.
  for (const name of Object.keys(process.env)) if (name.startsWith("CHROMA_")) delete process.env[name];
  try {
    loadBinding();
  } catch (error) {
    return startFromPath(args, (error as Error).message.split("\n")[0]!);
  }
  new Worker(new URL(import.meta.url), { workerData: args }).once("exit", () => process.exit());
  // An orderly exit would wait for that thread.
  process.once("exit", () => process.kill(process.pid, "SIGKILL"));
  return process.pid;
}

function startFromPath(args: string[], bindingFault: string): Promise<number> {
  const server = spawn("chroma", args, { stdio: "ignore", windowsHide: true });
  process.once("exit", () => server.kill("SIGKILL"));
  return new Promise((resolve, reject) => {
    server.once("spawn", () => {
      server.once("exit", () => process.exit());
      resolve(server.pid!);
    });
    server.once("error", () => {
      const cause = /GLIBC/.test(bindingFault)
        ? "needs a newer glibc"
        : `does not load here (${bindingFault})`;
      reject(
        new Error(
          `the bundled server ${cause}, and there is no chroma on PATH; "pip install chromadb" gives one`,
        ),
      );
    });
  });
}
