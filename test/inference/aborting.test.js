import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { describe, expect, onTestFinished, test } from "vitest";
import { withDeadline } from "../../src/base/async.js";
import { ollamaChat } from "../../src/inference/ollama/chat.js";
import { openaiChat } from "../../src/inference/openai/chat.js";
import { localServer, setEnv } from "../support/local-server.js";
import { scriptedServer } from "../support/scripted-server.js";

setFlagsFromString("--expose-gc");
const gc = runInNewContext("gc");

/** Finalisers run a little after a collection. */
async function collectGarbage() {
  for (let round = 0; round < 2; round++) await sleep(10).then(() => gc());
}

const INFO = { name: "scripted", contextTokens: 2048 };
const REQUEST = { messages: [{ role: "user", content: "Hello" }] };

describe.each([
  ["Ollama", () => ollamaChat(INFO)],
  ["An OpenAI-compatible server", (url) => openaiChat(`${url}/v1`, { ...INFO, name: "openai:scripted" })],
])("%s", (_, modelAt) => {
  function replyFrom(url, signal) {
    setEnv({ OLLAMA_HOST: url, LECTERN_API_KEY: "none" });
    return modelAt(url).chat(REQUEST, signal)[Symbol.asyncIterator]();
  }

  test("that has fallen silent can be stopped, even after a collection of garbage", async () => {
    const server = await scriptedServer({ replies: [{ text: ["Hello"], end: "stall" }] });
    onTestFinished(() => server.close());
    const stopping = new AbortController();
    const reply = replyFrom(`http://${server.host}`, stopping.signal);
    expect((await reply.next()).value.text).toBe("Hello");
    const outcome = reply.next().then(
      () => "ended",
      () => "ended",
    );
    await collectGarbage();
    stopping.abort();
    expect(await outcome).toBe("ended");
  });

  test("that redirects is not followed", async () => {
    const reached = [];
    const other = await localServer((request, response) => response.end(void reached.push(request.url)));
    const { url } = await localServer((_, response) =>
      response.writeHead(307, { location: other.url }).end(),
    );
    await expect(replyFrom(url, new AbortController().signal).next()).rejects.toThrow(/307/);
    expect(reached).toEqual([]);
  });
});

test("a deadline outlives a collection of garbage", async () => {
  const signal = withDeadline(new AbortController().signal, 200);
  await collectGarbage();
  await expect.poll(() => signal.reason?.name, { timeout: 5000 }).toBe("TimeoutError");
});
