import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { inputSchemas, type Lectern, type Method } from "../api/lectern.js";
import { type ErrorCode, type Failure, LecternError, messageOf, toFailure } from "../base/errors.js";
import { pageAsset } from "./assets.js";
import { bearsToken, foreignness } from "./guard.js";

/** Enough for a long trace that is being imported. */
const MAX_BODY_BYTES = 64 * 2 ** 20;

const STATUS: Record<ErrorCode, number> = {
  invalid: 400,
  "not-found": 404,
  cancelled: 409,
  internal: 500,
  unavailable: 503,
};

export interface ServeOptions {
  host: string;
  /** 0 takes any that is free. */
  port: number;
  token: string;
}

/** Serves the page, and the core's handlers and events under /api. Returns the origin. */
export async function serve(lectern: Lectern, options: ServeOptions): Promise<string> {
  const server = createServer((request, response) => {
    respond(lectern, options, request, response).catch((error: unknown) =>
      refuse(response, toFailure(error)),
    );
  });
  const { host } = options;
  await once(server.listen(options.port, host), "listening").catch((error: unknown) => {
    throw new LecternError(
      "unavailable",
      `Lectern cannot listen there (${messageOf(error)}). Choose another --port or --host.`,
    );
  });
  return `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}

async function respond(
  lectern: Lectern,
  { host, token }: ServeOptions,
  request: IncomingMessage,
  response: ServerResponse,
) {
  const objection = foreignness(request.headers, host);
  if (objection) return refuse(response, { code: "invalid", message: objection }, 403);
  const path = request.url!.split("?")[0]!;
  const route = `${request.method} ${path}`;

  // The page holds nothing of the user's, and a browser cannot send the token for it.
  const asset = request.method === "GET" && !path.startsWith("/api") && (await pageAsset(path));
  if (asset) return void response.writeHead(200, asset.headers).end(asset.body);

  if (path.startsWith("/api") && !bearsToken(request.headers, token)) {
    const message =
      'The token is missing or wrong. Open the whole address that "lectern serve" printed, or send "Authorization: Bearer TOKEN".';
    return refuse(response.setHeader("www-authenticate", "Bearer"), { code: "invalid", message }, 401);
  }
  if (route === "GET /api") return send(response, inputSchemas());
  if (route === "GET /api/events") return streamEvents(lectern, response);
  if (!route.startsWith("POST /api/"))
    throw new LecternError(
      "not-found",
      `There is no ${route}. Methods are called with POST /api/NAME, and GET /api lists them.`,
    );
  send(
    response,
    await lectern.call(path.slice("/api/".length) as Method, (await readJson(request)) as never),
  );
}

async function readJson(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request as AsyncIterable<Buffer>)
    if ((size += chunk.length) <= MAX_BODY_BYTES) chunks.push(chunk);
  if (size > MAX_BODY_BYTES)
    throw new LecternError("invalid", `The body is larger than ${MAX_BODY_BYTES / 2 ** 20} MB.`);
  try {
    return size ? JSON.parse(Buffer.concat(chunks).toString()) : {};
  } catch (error) {
    throw new LecternError("invalid", `The body must be a JSON object (${messageOf(error)}).`);
  }
}

const headersFor = (type: string) => ({
  "content-type": type,
  "cache-control": "no-store",
  "x-content-type-options": "nosniff",
});

function send(response: ServerResponse, result: unknown, status = 200): void {
  if (result instanceof Uint8Array)
    response.writeHead(status, headersFor("application/octet-stream")).end(result);
  else response.writeHead(status, headersFor("application/json")).end(JSON.stringify(result ?? null));
}

const refuse = (response: ServerResponse, failure: Failure, status = STATUS[failure.code]) =>
  send(response, failure, status);

function streamEvents(lectern: Lectern, response: ServerResponse): void {
  response.writeHead(200, headersFor("text/event-stream")).write(": listening\n\n");
  response.once(
    "close",
    lectern.subscribe((event) => response.write(`data: ${JSON.stringify(event)}\n\n`)),
  );
}
