import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/**
 * @typedef {object} Reply What the model does for one request. A string is short for `{ text }`.
 * @property {string | string[]} [text] Streamed a few characters at a time, or in the pieces given.
 * @property {string} [thinking] Sent first, in the server's own field.
 * @property {{ name: string, arguments: object }[]} [calls] Native tool calls.
 * @property {number} [status] Refuses the request with this status and `error`.
 * @property {string} [error] Without `status`, it is sent in the stream, after the text.
 * @property {"stop" | "length" | "stall" | "break"} [end] `stall` falls silent, and `break` ends with no last chunk.
 * @property {number} [pauseMs] Between pieces.
 */

/** The reply that makes one native call. */
export const calling = (name, given = {}) => ({ calls: [{ name, arguments: given }] });

const piecesOf = (text = []) => (Array.isArray(text) ? text : (text.match(/[^]{1,5}/gu) ?? []));

const ollama = {
  type: "application/x-ndjson",
  line: (data) => `${JSON.stringify(data)}\n`,
  error: (error) => ({ error }),
  piece: (content, thinking) => ({ message: { role: "assistant", content, thinking }, done: false }),
  calls: (calls) => [
    {
      message: { content: "", tool_calls: calls.map((call, i) => ({ id: `id${i}`, function: call })) },
      done: false,
    },
  ],
  end: (reason) => [
    { message: { content: "" }, done: true, done_reason: reason, prompt_eval_count: 100, eval_count: 10 },
  ],
};

const delta = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });
const openai = {
  type: "text/event-stream",
  line: (data) => `data: ${JSON.stringify(data)}\n\n`,
  error: (message, param) => ({ error: { message, param } }),
  piece: (content, reasoning_content) => delta({ content, reasoning_content }),
  calls: (calls) =>
    calls.flatMap((call, index) => [
      delta({ tool_calls: [{ index, id: `id${index}`, function: { name: call.name } }] }),
      ...piecesOf(JSON.stringify(call.arguments)).map((piece) =>
        delta({ tool_calls: [{ index, function: { arguments: piece } }] }),
      ),
    ]),
  end: (reason) => [delta({}, reason), { choices: [], usage: { prompt_tokens: 100, completion_tokens: 10 } }],
};

/**
 * A server on loopback that speaks Ollama's API, and OpenAI's under `/v1`, and replies from a script.
 * `replies` is a list that is used up in order, or a function of the request. Warm-up requests use up nothing.
 * A model is `{ name, capabilities?, size?, context?, remote_host? }`. `pulling` holds a pull half way until it settles.
 * Close it when done: it needs no test runner.
 */
export async function scriptedServer({
  replies = [],
  models = [{ name: "scripted" }],
  pulling,
  port = 0,
} = {}) {
  const script = { replies, models, pulling, requests: [], warmUps: [] };

  const send = (response, status, data) =>
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(data));

  async function chat(dialect, body, response) {
    const isWarmUp = (body.options?.num_predict ?? body.max_tokens) === 1;
    script[isWarmUp ? "warmUps" : "requests"].push(body);
    const { capabilities = [] } = script.models.find(({ name }) => name === body.model) ?? {};
    for (const [asked, ability] of [
      [body.tools, "tools"],
      [body.think, "thinking"],
    ])
      if (asked && !capabilities.includes(ability))
        return send(response, 400, dialect.error(`${body.model} does not support ${ability}`));
    const next = isWarmUp
      ? ""
      : Array.isArray(script.replies)
        ? script.replies.shift()
        : await script.replies(body);
    const reply =
      typeof next === "string" ? { text: next } : (next ?? { status: 500, error: "the script has ended" });
    if (reply.status) return send(response, reply.status, dialect.error(reply.error, reply.param));

    response.writeHead(200, { "content-type": dialect.type });
    const chunks = [
      ...piecesOf(reply.thinking).map((piece) => dialect.piece("", piece)),
      ...piecesOf(reply.text).map((piece) => dialect.piece(piece)),
      ...(reply.calls ? dialect.calls(reply.calls) : []),
    ];
    for (const chunk of chunks) {
      response.write(dialect.line(chunk));
      if (reply.pauseMs) await sleep(reply.pauseMs);
    }
    if (reply.end === "stall") return;
    const last = reply.error
      ? [dialect.error(reply.error)]
      : reply.end === "break"
        ? []
        : dialect.end(reply.end ?? "stop");
    response.end(last.map(dialect.line).join(""));
  }

  async function pull({ name: model }, response) {
    const layer = (digest, completed) =>
      ollama.line({ status: `pulling ${digest}`, digest, total: 1000, completed });
    response.writeHead(200, { "content-type": ollama.type });
    response.write(
      ollama.line({ status: "pulling manifest" }) + layer("a") + layer("a", 1000) + layer("b", 200),
    );
    await script.pulling;
    if (!response.destroyed) script.models.push({ name: model });
    response.end(layer("b", 1000) + ollama.line({ status: "success" }));
  }

  const lookups = {
    "/api/version": () => ({ version: "0.24.0" }),
    "/api/tags": () => ({
      models: script.models.map((model) => ({ size: 1e9, ...model, digest: JSON.stringify(model) })),
    }),
    "/api/show": ({ model }) => {
      const {
        capabilities = [],
        context = 8192,
        parameters,
      } = script.models.find(({ name }) => name === model);
      return {
        capabilities: capabilities.includes("embedding") ? capabilities : ["completion", ...capabilities],
        model_info: {
          "general.architecture": "llama",
          "llama.context_length": context,
          "general.parameter_count": parameters,
        },
      };
    },
    "/v1/models": () => ({ data: script.models.map(({ name }) => ({ id: name })) }),
  };

  const server = createServer(async (request, response) => {
    const body = request.method === "POST" ? await json(request) : {};
    script.authorization = request.headers.authorization;
    if (request.url === "/api/chat") return chat(ollama, body, response);
    if (request.url === "/v1/chat/completions") return chat(openai, body, response);
    if (request.url === "/api/pull") return pull(body, response);
    const found = lookups[request.url]?.(body);
    send(response, found ? 200 : 404, found ?? { error: "not found" });
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  return Object.assign(script, {
    /** For OLLAMA_HOST. */
    host,
    /** For the `openaiUrl` setting. */
    openaiUrl: `http://${host}/v1`,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  });
}
