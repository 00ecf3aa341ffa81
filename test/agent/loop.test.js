import { join } from "node:path";
import { expect, test } from "vitest";
import { estimateTokens } from "../../src/base/text/tokens.js";
import { agentWith, DOCUMENTS, NATIVE, promptOf } from "../support/agent.js";

const RENT = "How much is the rent?";
const search = (query, more) => ({ name: "search_knowledge_base", arguments: { query, ...more } });
const written = (call) => `<tool_call>${JSON.stringify(call)}</tool_call>`;

test("the app searches first, and one model call answers with a citation", async () => {
  const { ask, server, docs } = await agentWith({ replies: ["The rent is 1,577 euros a month."] });
  const turn = await ask(RENT);
  expect(turn).toMatchObject({
    answer: "The rent is 1,577 euros a month. [1]",
    found: true,
    ending: "done",
    promptTokens: 100,
    sentences: [{ text: "The rent is 1,577 euros a month.", citations: [1], supported: true }],
    citations: [
      { n: 1, path: join(docs, "lease.txt"), page: null, quote: "The rent is 1,577 euros a month." },
    ],
  });
  expect(turn.steps.map(({ kind }) => kind)).toEqual(["search", "model"]);
  expect(turn.steps[1].request.messages).toEqual(server.requests[0].messages);
  expect(server.requests[0]).toMatchObject({
    truncate: false,
    think: false,
    options: { num_ctx: 8192, temperature: 0.1, top_p: 0.9 },
  });
  const drafts = turn.events.filter(({ type }) => type === "draft").map(({ answer }) => answer);
  expect(drafts.length).toBeGreaterThan(3);
  for (const draft of drafts) expect(turn.answer.startsWith(draft)).toBe(true);
});

test("the prompt starts the same for every question, and as the warm-up did", async () => {
  const { ask, server, lectern } = await agentWith({ replies: () => "Fine." });
  expect(await lectern.call("warmUp", {})).toEqual({ warm: true });
  await ask(RENT);
  await ask("北京的住宿标准是多少？", { think: true });
  const all = [...server.warmUps, ...server.requests];
  expect(all).toHaveLength(3);
  expect(new Set(all.map(({ messages, options }) => messages[0].content + options.num_ctx)).size).toBe(1);
  expect(promptOf(server.requests[1])).toMatch(/请用中文回答[^]*"Thought:"/);
});

test("native calls and thinking: numbers stay fixed, and the tool gives what a search gives", async () => {
  const { ask, server, lectern } = await agentWith({
    models: NATIVE,
    replies: [
      { thinking: "Who serviced it?", calls: [search("boiler serviced")] },
      "The boiler was serviced by Maria Keller [1]. The rent is 1,577 euros [7].",
    ],
  });
  const turn = await ask(RENT);
  expect(turn.answer).toBe("The boiler was serviced by Maria Keller. [2] The rent is 1,577 euros. [1]");
  expect(turn.thoughts).toBe("Who serviced it?");
  const [first, second] = server.requests;
  expect(first.think).toBe(true);
  expect(first.tools.map((tool) => tool.function.name)).toEqual([
    "search_knowledge_base",
    "list_documents",
    "read_document",
  ]);
  expect(second.messages.at(-1)).toMatchObject({
    role: "tool",
    tool_call_id: "id0",
    tool_name: "search_knowledge_base",
  });
  const { passages } = await lectern.call("search", { query: "boiler serviced" });
  expect(turn.stepsOf("search")[1].result.passages).toEqual(passages);
  for (const { text } of passages) expect(second.messages.at(-1).content).toContain(text);
});

test("a call in the text is run, and what led up to it is a thought", async () => {
  const { ask, server } = await agentWith({
    replies: ["Let me look.\nAction: read_document\nAction Input: roses.md", "Prune the roses in February."],
  });
  const turn = await ask(RENT);
  expect(server.requests[0].tools).toBeUndefined();
  expect(turn).toMatchObject({ answer: "Prune the roses in February. [2]", thoughts: "Let me look." });
  expect(turn.events.flatMap(({ type, text }) => (type === "raw" ? text : [])).join("")).toContain(
    "Action Input",
  );
});

test("errors go back as observations, and tools stay inside the scope", async () => {
  const { ask, docs } = await agentWith({
    models: NATIVE,
    replies: [
      {
        calls: [
          { name: "erase", arguments: {} },
          search("rent", { top_k: -1 }),
          { name: "read_document", arguments: { path: "boiler.txt" } },
          { name: "list_documents", arguments: { containing: null } },
        ],
      },
      "The rent is 1,577 euros.",
    ],
  });
  const turn = await ask(RENT, { in: join(docs, "lease.txt") });
  expect(turn.stepsOf("tool")).toMatchObject([
    { outcome: "invalid", observation: expect.stringContaining("no tool called erase") },
    { outcome: "invalid", observation: expect.stringContaining("top_k") },
    { outcome: "failed", observation: expect.stringContaining("no document called boiler.txt") },
    { outcome: "ok", observation: expect.stringMatching(/^Documents: 1\.\nlease\.txt[^\n]*$/) },
  ]);
  expect(turn.ending).toBe("done");
});

test("a broken call is asked for again under a JSON schema", async () => {
  const { ask, server } = await agentWith({
    replies: [
      "<tool_call>look up the boiler",
      JSON.stringify(search("boiler")),
      "Maria Keller serviced the boiler.",
    ],
  });
  expect((await ask(RENT)).answer).toBe("Maria Keller serviced the boiler. [2]");
  expect(server.requests[1].format.anyOf[0].properties.name.const).toBe("search_knowledge_base");
});

const LONG = Array.from({ length: 60 }, (_, i) =>
  `Clause ${i} concerns the mill wheel and its upkeep in year ${i}.`.repeat(4),
);

test.each([
  ["repeated a call", () => ({ name: "list_documents", arguments: {} }), {}, 3],
  ["nothing new", (i) => search(`rent ${"notice ".repeat(i)}`), {}, 2],
  ["step limit", (i) => ({ name: "list_documents", arguments: { containing: `x${i}` } }), { maxSteps: 4 }, 4],
  [
    "token budget",
    (i) => ({ name: "read_document", arguments: { path: "long.txt", from: i * 3 + 1 } }),
    { contextTokens: 1024 },
    3,
  ],
])("at the limit %j it still answers", async (reason, call, settings, requests) => {
  let step = 0;
  const { ask, server } = await agentWith({
    files: { ...DOCUMENTS, "long.txt": LONG.join("\n\n") },
    settings,
    replies: (request) =>
      /without tools/.test(promptOf(request)) ? "The rent is 1,577 euros." : written(call(step++)),
  });
  const turn = await ask(RENT);
  expect(turn).toMatchObject({ answer: "The rent is 1,577 euros. [1]", ending: "limit" });
  expect(turn.stepsOf("decision")[0].reason).toContain(reason);
  expect(server.requests).toHaveLength(requests);
  for (const { options, ...request } of server.requests)
    expect(estimateTokens(promptOf(request)) + options.num_predict).toBeLessThan(options.num_ctx);
});

test("a model that never answers leaves quotations", async () => {
  const { ask } = await agentWith({ replies: () => written(search("rent")) });
  expect(await ask(RENT)).toMatchObject({
    kind: "quotations",
    ending: "limit",
    answer: expect.stringContaining("1,577"),
  });
});

test("a prompt that the server finds too long is shrunk, keeping the instructions and the question", async () => {
  const { ask, server } = await agentWith({
    files: { "long.txt": LONG.join("\n\n") },
    settings: { contextTokens: 1024 },
    replies: [
      { status: 400, error: "the input length exceeds the context length" },
      "It concerns the mill wheel.",
    ],
  });
  const turn = await ask("What concerns the mill wheel and its upkeep?");
  const [first, second] = server.requests;
  expect(promptOf(second).length).toBeLessThan(promptOf(first).length);
  expect(second.messages[0]).toEqual(first.messages[0]);
  expect(promptOf(second)).toContain("What concerns the mill wheel and its upkeep?");
  expect(turn.stepsOf("budget").at(-1).leftOut[0].what).toBe("passage");
  await expect(ask("What concerns the mill wheel? ".repeat(300))).rejects.toThrow(/too long.*contextTokens/);
});

test("Stop keeps the partial answer, with its citations, in the chat", async () => {
  const { ask, lectern } = await agentWith({
    replies: [{ text: "The rent is 1,577 euros a month.", end: "stall" }],
  });
  lectern.subscribe(
    ({ data }) => data?.answer?.endsWith("month.") && void lectern.call("stop", { runId: "test" }),
  );
  const turn = await ask(RENT);
  expect(turn).toMatchObject({ ending: "stopped", answer: "The rent is 1,577 euros a month. [1]" });
  expect((await lectern.call("chat", { chatId: turn.chatId })).turns[0].answer).toBe(turn.answer);
  expect(await lectern.call("stop", { runId: "test" })).toEqual({ stopped: false });
});

test("a question from another field is refused without a model call; a model's own refusal counts too", async () => {
  const { ask, server } = await agentWith({
    replies: [
      "Sorry. The documents do not say who rents the mill.",
      "The rent is 1,577 euros. The documents do not say why.",
    ],
  });
  const other = await ask("Which striker scored most goals for Brazil in a month?");
  expect(other).toMatchObject({ found: false, kind: "refusal", answer: "The documents do not answer this." });
  expect(other.nearest[0].text).toContain("month");
  expect((await ask("木星有几颗卫星？")).answer).toBe("文档中没有找到这个问题的答案。");
  expect(server.requests).toEqual([]);
  expect(await ask("Who is the tenant of the mill?")).toMatchObject({ found: false, citations: [] });
  expect((await ask(RENT)).found).toBe(true);
});

test.each([
  ["There is no information about that.", false],
  ["That cannot be determined.", false],
  ["抱歉，未找到相关信息。", false],
  ["It comes to 1,577 in all. I don't know about discounts.", true],
  ["The lease document does not cover heating: the rent is 1,577 euros a month.", true],
])("the reply %j has found: %s", async (reply, found) => {
  const { ask } = await agentWith({ replies: [reply] });
  expect((await ask(RENT)).found).toBe(found);
});

test("a model with tools may search in another language, but may not make an answer up", async () => {
  const { ask } = await agentWith({
    models: NATIVE,
    replies: [{ calls: [search("rent")] }, "租金是每月1577欧元。", "Jupiter has 95 moons."],
  });
  expect(await ask("租金多少？")).toMatchObject({
    found: true,
    sentences: [{ supported: true, citations: [1] }],
  });
  const madeUp = await ask("How many moons has Jupiter?");
  expect(madeUp.found).toBe(false);
  expect(JSON.stringify(madeUp.events.filter(({ type }) => type === "draft"))).not.toContain("95 moons");
});
