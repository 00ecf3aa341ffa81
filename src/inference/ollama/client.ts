import type { Ollama } from "ollama";

const DEFAULT_PORT = "11434";

/** Reads `OLLAMA_HOST` as Ollama does: a bare host means port 11434, and one with a scheme means that scheme's. */
export function ollamaUrl(): string {
  const given = (process.env.OLLAMA_HOST ?? "").trim().replace(/^["']|["']$/g, "");
  const hasScheme = given.includes("://");
  const address = given.replace(/^(?=$|:\d+$)/, "127.0.0.1").replace(/^[\da-f]*(:[\da-f]*){2,}$/i, "[$&]");
  const url = new URL(hasScheme ? address : `http://${address}`);
  if (!hasScheme && !/:\d+(\/|$)/.test(address)) url.port = DEFAULT_PORT;
  // A server that listens everywhere is reached on loopback.
  if (url.hostname === "0.0.0.0") url.hostname = "127.0.0.1";
  if (url.hostname === "[::]") url.hostname = "[::1]";
  return url.href.replace(/\/$/, "");
}

/** A client whose every request ends with `signal`. The library's own abort misses most kinds of call. */
export async function ollamaClient(signal: AbortSignal): Promise<Ollama> {
  const { Ollama } = await import("ollama");
  // For a gateway before it. OLLAMA_API_KEY is for Ollama's cloud, and goes to no other server.
  const token = process.env.LECTERN_OLLAMA_TOKEN?.trim();
  if (token && /[^ -~]/.test(token))
    throw new Error("LECTERN_OLLAMA_TOKEN holds characters that no token has");
  return new Ollama({
    headers: token ? { authorization: `Bearer ${token}` } : undefined,
    host: ollamaUrl(),
    // No redirect is followed. With "error", a reply would stop heeding its signal once garbage is collected.
    fetch: (url, init) => fetch(url, { ...init, signal, redirect: "manual" }),
  });
}
