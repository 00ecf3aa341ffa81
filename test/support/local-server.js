import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished, vi } from "vitest";

/** An HTTP server on loopback that lasts as long as the test. */
export async function localServer(handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  return { server, stop, url: `http://127.0.0.1:${server.address().port}` };
}

/** A port on loopback that nothing listens on. */
export async function freePort() {
  const { server, stop } = await localServer();
  const { port } = server.address();
  stop();
  return port;
}

export function setEnv(values) {
  for (const [name, value] of Object.entries(values)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

export const HASHED = { embedder: "ollama:hashed", reranker: "none", vectorIndex: "scan" };

export const hashedVector = (text) => [...new Int8Array(createHash("sha256").update(text).digest())];

/**
 * Stands in for Ollama with a model called "hashed", for tests that count what is embedded or need many vectors
 * quickly. `refuses(text)` fails any batch that holds such a text.
 */
export async function hashingOllama() {
  const ollama = { embedded: [], digest: "first", refuses: () => false };
  const { url } = await localServer(async (request, response) => {
    const reply = (status, body) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    if (request.url === "/api/tags")
      return reply(200, { models: [{ name: "hashed:latest", digest: ollama.digest }] });
    const { input } = await json(request).catch(() => ({}));
    if (!input || input.some(ollama.refuses)) return reply(500, { error: "unsupported value: NaN" });
    ollama.embedded.push(...input);
    reply(200, { embeddings: input.map(hashedVector) });
  });
  setEnv({ OLLAMA_HOST: url });
  return ollama;
}
