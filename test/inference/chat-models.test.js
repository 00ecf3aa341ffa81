import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { remoteOrigin } from "../../src/inference/consent.js";
import { suggestModels } from "../../src/inference/ollama/pull.js";
import { agentWith, NATIVE } from "../support/agent.js";
import { tracesOf } from "../support/ingest.js";

const RENT = "How much is the rent?";
const ANSWER = "The rent is 1,577 euros a month.";
const CLOUD = { name: "big:cloud", capabilities: ["tools"] };

test("it picks an installed local chat model, never an embedder or a cloud model", async () => {
  const alias = { name: "alias", size: 400, remote_host: "https://ollama.com:443", capabilities: ["tools"] };
  const { lectern, server, ask } = await agentWith({
    models: [CLOUD, alias, { name: "embed", capabilities: ["embedding"] }],
  });
  expect((await lectern.call("status", {})).chatModel).toBeNull();
  const quoted = await ask(RENT);
  expect(quoted).toMatchObject({
    kind: "quotations",
    found: true,
    model: null,
    citations: [{ quote: ANSWER }],
  });
  expect(quoted.answer).toBe(`Quoted from the documents, not written by a model:\n\n> ${ANSWER} [1]`);
  expect(quoted.notices[0]).toContain("ollama pull");
  await expect(ask(RENT, { model: "absent" })).rejects.toThrow(
    /no chat model called absent.*ollama pull absent/,
  );

  server.models.push({ name: "tiny:latest", size: 1e8, context: 2048 }, { name: "huge", size: 1e13 });
  const { current, models, ollama } = await lectern.call("chatModels", {});
  expect([ollama, current]).toEqual(["running", "tiny"]);
  expect(models.map(({ contextTokens, remote }) => remote ?? contextTokens)).toEqual([
    "https://ollama.com",
    "https://ollama.com",
    2048,
    8192,
  ]);
});

test("nothing goes to a model off this machine until the user agrees", async () => {
  const { lectern, server, ask } = await agentWith({
    models: [CLOUD],
    replies: [ANSWER],
    settings: { chatModel: CLOUD.name },
  });
  const origin = "https://ollama.com";
  await expect(ask(RENT)).rejects.toThrow(`lectern agree ${origin}`);
  expect(await lectern.call("warmUp", {})).toEqual({ warm: false });
  expect([...server.requests, ...server.warmUps]).toEqual([]);
  expect(await lectern.call("remoteServers", {})).toEqual([{ origin, agreed: false }]);
  expect(await lectern.call("agreeToServer", { origin: `${origin}/v1`, agreed: true })).toEqual([
    { origin, agreed: true },
  ]);
  expect((await ask(RENT)).found).toBe(true);
  await lectern.call("agreeToServer", { origin, agreed: false });
  await expect(ask(RENT)).rejects.toThrow("not on this machine");

  await lectern.call("configure", { embedder: "openai:embed-cloud", openaiUrl: server.openaiUrl });
  expect((await lectern.call("sync", {})).notices.join()).toContain("not on this machine");
});

test("only loopback counts as this machine", () => {
  for (const url of ["http://localhost:1", "http://127.0.0.2", "http://[::1]:8"])
    expect(remoteOrigin(url)).toBeUndefined();
  for (const url of ["http://127.0.0.1.example", "http://localhost.example", "http://192.0.2.1:8"])
    expect(remoteOrigin(url)).toBe(url);
});

test.skipIf(process.platform === "win32")(
  "an Ollama that is installed is started, and stopped again",
  async () => {
    const { lectern, server, root } = await agentWith();
    await server.close();
    const script = `#!${process.execPath}
    require("fs").writeFileSync(__filename + ".pid", String(process.pid));
    import(${JSON.stringify(import.meta.url.replace(/inference\/.*/, "support/scripted-server.js"))})
      .then(({ scriptedServer }) => scriptedServer({ port: new URL(process.env.OLLAMA_HOST).port }));`;
    writeFileSync(join(root, "ollama"), script);
    chmodSync(join(root, "ollama"), 0o755);
    vi.stubEnv("PATH", root + delimiter + process.env.PATH);
    expect((await lectern.call("status", {})).chatModel).toBeNull();
    expect(await lectern.call("chatModels", {})).toMatchObject({ ollama: "running", current: "scripted" });
    await lectern.close();
    expect(() => process.kill(Number(readFileSync(join(root, "ollama.pid"), "utf8")), 0)).toThrow("ESRCH");
  },
);

test("a suggested model fits, and a pull reports progress, stops and resumes", async () => {
  expect([1e8, 4e9, 64e9].map((free) => suggestModels(free).best)).toEqual(
    suggestModels(0).models.map(({ name }) => name),
  );
  const { lectern, server } = await agentWith({ models: [], pulling: new Promise(() => {}) });
  const progress = [];
  const unsubscribe = lectern.subscribe(
    ({ data }) => data?.done === 1200 && void lectern.call("stop", { runId: "p" }),
  );
  await expect(lectern.call("pullModel", { model: "new", runId: "p" })).rejects.toMatchObject({
    code: "cancelled",
  });
  unsubscribe();
  server.pulling = undefined;
  lectern.subscribe(({ name, data }) => name === "pulling" && progress.push(data.done));
  await lectern.call("pullModel", { model: "new" });
  expect(progress).toEqual([0, 0, 1000, 1200, 2000, 2000]);
  expect((await lectern.call("status", {})).chatModel).toBe("new");
});

describe.each(["scripted", "openai:scripted"])("%s", (model) => {
  const agent = (script) =>
    agentWith({ models: NATIVE, settings: ({ openaiUrl }) => ({ openaiUrl, chatModel: model }), ...script });

  test("streams thinking and tool calls", async () => {
    const calls = [{ name: "search_knowledge_base", arguments: { query: "boiler", top_k: 1 } }];
    const { ask, server } = await agent({ replies: [{ thinking: "Look further.", calls }, ANSWER] });
    const turn = await ask(RENT);
    expect(turn).toMatchObject({ answer: `${ANSWER} [1]`, thoughts: "Look further.", promptTokens: 200 });
    expect(turn.stepsOf("tool")).toMatchObject([{ ...calls[0], outcome: "ok" }]);
    expect(server.requests[1].messages.at(-1)).toMatchObject({ role: "tool", tool_call_id: "id0" });
  });

  test.each([
    [{ error: "the runner died" }, /the runner died/],
    [{ end: "break" }, /failed.*try again/],
    [{ end: "stall" }, /sent nothing for 0.5 s/],
  ])("keeps the partial answer after %j", async (fault, message) => {
    const { ask, lectern } = await agent({ replies: [{ text: `${ANSWER} The ten`, ...fault }, ANSWER] });
    if (fault.end === "stall") await lectern.call("configure", { modelTimeout: 2 });
    const turn = await ask(RENT);
    expect(turn).toMatchObject({
      ending: "failed",
      answer: expect.stringContaining(`${ANSWER} [1] The ten`),
    });
    expect(turn.failure.message).toMatch(message);
    expect((await lectern.call("regenerate", { turnId: turn.id })).ending).toBe("done");
  });
});

test("when memory runs out, a smaller model is offered", async () => {
  const { ask } = await agentWith({
    models: [
      { name: "large", size: 3e8 },
      { name: "medium", size: 2e8 },
      { name: "small", size: 1e8 },
    ],
    replies: [{ status: 500, error: "model requires more system memory (9 GiB) than is available (2 GiB)" }],
  });
  expect((await ask(RENT)).failure).toMatchObject({
    message: expect.stringContaining("Memory ran out"),
    smallerModel: "medium",
  });
});

test("an OpenAI-compatible server that refuses tools or a setting is asked without them", async () => {
  const { ask, server } = await agentWith({
    settings: ({ openaiUrl }) => ({ openaiUrl, chatModel: "openai:scripted" }),
    replies: [{ status: 400, error: "Unsupported parameter", param: "max_tokens" }, ANSWER, ANSWER],
  });
  expect((await ask(RENT)).ending).toBe("done");
  expect(server.requests.at(-1)).toMatchObject({
    max_completion_tokens: 2048,
    temperature: 0.1,
    top_p: 0.9,
    stop: ["\nObservation:"],
  });
  expect((await ask(RENT)).stepsOf("model")).toHaveLength(1);
});

test("a key goes to its server alone, and into no answer, trace or file", async () => {
  const { ask, server, data, lectern } = await agentWith({
    models: NATIVE,
    settings: ({ openaiUrl }) => ({ openaiUrl, chatModel: "openai:scripted" }),
    replies: [ANSWER, { status: 403, error: "sk-hush has expired" }],
  });
  vi.stubEnv("OPENAI_API_KEY", "sk-other");
  await ask(RENT);
  expect(server.authorization).not.toContain("sk-other");
  vi.stubEnv("LECTERN_API_KEY", "sk-hush");
  const turn = await ask(RENT);
  expect(server.authorization).toBe("Bearer sk-hush");
  expect(turn.failure.message).toContain("[key] has expired");
  expect(JSON.stringify(turn)).not.toContain("sk-hush");
  expect(tracesOf(data, "sk-hush")).toEqual([]);
  await expect(lectern.call("configure", { openaiUrl: "http://me:sk-hush@localhost/v1" })).rejects.toThrow(
    "cannot hold a key",
  );
});
