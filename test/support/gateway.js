import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request as send } from "node:http";
import { createServer } from "node:https";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { onTestFinished } from "vitest";
import { tempFolder } from "./library.js";

export const TOKEN = "gateway-token-5f1c";

/** A certificate for loopback, which this process trusts for as long as the test lasts. */
export function trustedCertificate() {
  const [keyFile, file] = ["key.pem", "cert.pem"].map((name) => join(tempFolder(), name));
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=gateway";
  const rest = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", keyFile, "-out", file];
  execFileSync("openssl", [...request.split(" "), ...rest], { stdio: "ignore" });
  const [key, cert, before] = [readFileSync(keyFile), readFileSync(file), getGlobalDispatcher()];
  setGlobalDispatcher(new Agent({ connect: { ca: cert } }));
  onTestFinished(() => setGlobalDispatcher(before));
  return { key, cert, file };
}

/**
 * Makes a server on loopback look distant: TLS, a token and latency. `failure(request)` may return "cut", which drops
 * the connection once the server has acted, or a status to answer in its place.
 */
export async function gateway(target, { key, cert }, latencyMs = 20) {
  const state = { failure: () => undefined, requests: [], inFlight: 0, mostInFlight: 0 };
  const server = createServer({ key, cert }, async (request, response) => {
    const body = await buffer(request).catch(() => Buffer.of());
    const { authorization, host, ...headers } = request.headers;
    if (authorization !== `Bearer ${TOKEN}`) return response.writeHead(401).end();
    const seen = { method: request.method, path: request.url, body: body.toString() };
    state.requests.push(seen);
    const failure = state.failure(seen);
    if (typeof failure === "number") return response.writeHead(failure).end();
    state.mostInFlight = Math.max(state.mostInFlight, ++state.inFlight);
    response.once("close", () => state.inFlight--);
    await sleep(latencyMs);
    const onward = send(new URL(request.url, target), { method: request.method, headers }, (reply) => {
      if (failure) return void (reply.resume(), response.destroy());
      reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    });
    onward.on("error", () => response.destroy()).end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(state, { url: `https://127.0.0.1:${server.address().port}` });
}
