import { existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";

export interface Binding {
  /** Blocks for good. */
  cli(argv: string[]): void;
}

/** Loaded by name: chromadb's own launcher refuses Windows on x64, though it ships a binding for it. */
export function loadBinding(): Binding {
  const suffix = { linux: "-gnu", win32: "-msvc" }[process.platform as string] ?? "";
  return createRequire(import.meta.resolve("chromadb"))(
    `chromadb-js-bindings-${process.platform}-${process.arch}${suffix}`,
  ) as Binding;
}

/** npm puts the package's own launcher first on PATH, and that runs the bundled server again. */
export function chromaOnPath(): string | undefined {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => join(folder, process.platform === "win32" ? "chroma.exe" : "chroma"))
    .find((path) => existsSync(path) && !realpathSync(path).includes("node_modules"));
}

/** The server that comes with the chromadb package, else the `chroma` on PATH. Throws if there is neither. */
export function findChroma(): { bundled: true } | { bundled: false; path: string } {
  try {
    loadBinding();
    return { bundled: true };
  } catch (error) {
    const path = chromaOnPath();
    if (path) return { bundled: false, path };
    const fault = (error as Error).message.split("\n")[0]!;
    const cause = /GLIBC/.test(fault) ? "needs a newer glibc" : `does not load here (${fault})`;
    // eslint-disable-next-line preserve-caught-error -- The message already says what matters of it.
    throw new Error(
      `the bundled server ${cause}, and there is no chroma on PATH; "pip install chromadb" gives one`,
    );
  }
}
