import { join } from "node:path";
import { expect, test } from "vitest";
import { ollamaUrl } from "../../src/inference/ollama/client.js";
import { DOCUMENTS } from "../support/agent.js";
import { KEYWORDS_ONLY, libraryOf } from "../support/library.js";

const model = "smollm2-360m";
const question = "How much is the rent?";
const settings = { ...KEYWORDS_ONLY, temperature: 0, openaiUrl: `${ollamaUrl()}/v1` };

const stopAtFirstWord = (lectern) =>
  lectern.subscribe(({ data }) => data?.type === "raw" && void lectern.call("stop", { runId: "run" }));

test("a real model answers with a citation from the command line, and its trace replays", async () => {
  const { cli, docs } = await libraryOf(DOCUMENTS, settings);
  const turn = JSON.parse((await cli(["ask", question, "--model", model, "--json"])).stdout);
  expect(turn).toMatchObject({ found: true, ending: "done", answer: expect.stringContaining("1,577") });
  expect(turn.citations[0].path).toBe(join(docs, "lease.txt"));
  expect(DOCUMENTS["lease.txt"]).toContain(turn.citations[0].quote);
  expect(turn.promptTokens).toBeGreaterThan(50);
  expect(turn.promptTokens).toBeLessThan(300);
  const replayed = await cli(["replay", turn.traceId, "--json"]);
  expect(JSON.parse(replayed.stdout)).toEqual({ same: true, differences: [] });
});

test("a follow-up is searched with its subject, and Stop ends a real stream", async () => {
  const { lectern } = await libraryOf(DOCUMENTS, settings);
  const { chatId } = await lectern.call("ask", { question: "Who serviced the boiler?", model });
  stopAtFirstWord(lectern);
  async function stepsOfFollowUp(model) {
    const { traceId } = await lectern.call("ask", { question: "And when?", model, chatId });
    return (await lectern.call("trace", { traceId })).steps;
  }
  // Ollama says how small the model is, but its other door does not.
  expect((await stepsOfFollowUp(model))[0]).toMatchObject({ query: "Who serviced the boiler? And when?" });
  const steps = await stepsOfFollowUp(`openai:${model}`);
  expect(steps.slice(0, 2)).toMatchObject([
    { purpose: "rewrite", error: expect.stringContaining("does not support tools") },
    { purpose: "rewrite", end: expect.any(String) },
  ]);
  const queries = steps.filter(({ kind }) => kind === "search").map(({ query }) => query);
  expect(queries).toContainEqual(expect.stringMatching(/boiler|Keller/));
  expect((await lectern.call("ask", { question, model, runId: "run" })).ending).toBe("stopped");
});

test("Ollama refuses an overlong prompt instead of cutting it, and the answer comes from a shorter one", async () => {
  // This model makes three tokens of each of these characters, where the estimate is one.
  const paragraph = (i) => `第${i}窟：${"饕餮鼹鼠鬣狗麒麟魑魅魍魉饕餮鼹鼠鬣狗麒麟".repeat(7)}。`;
  const files = { "a.txt": Array.from({ length: 6 }, (_, i) => paragraph(i)).join("\n\n") };
  const { lectern } = await libraryOf(files, { ...settings, contextTokens: 1024 });
  stopAtFirstWord(lectern);
  const turn = await lectern.call("ask", { question: "Summarise this", model, runId: "run" });
  const { steps } = await lectern.call("trace", { traceId: turn.traceId });
  const calls = steps.filter(({ kind }) => kind === "model");
  expect(calls[0].error).toMatch(/context length/);
  expect(calls.at(-1).output.text).not.toBe("");
});

test("the same Ollama answers and embeds through its OpenAI-compatible door", async () => {
  const { lectern, report } = await libraryOf(DOCUMENTS, { ...settings, embedder: "openai:all-minilm" });
  expect(report.embedded).toBeGreaterThan(3);
  const { passages } = await lectern.call("search", { query: "cutting back flowers", topK: 1 });
  expect(passages[0].text).toContain("Prune");
  const turn = await lectern.call("ask", { question, model: `openai:${model}` });
  expect(turn).toMatchObject({ ending: "done", answer: expect.stringContaining("1,577") });
  expect(turn.sentences[0].supported).toBe(true);

  const { models } = await lectern.call("chatModels", {});
  expect(models).toContainEqual(expect.objectContaining({ name: model, tools: false, contextTokens: 8192 }));
  expect(models).toContainEqual(expect.objectContaining({ name: `openai:${model}:latest` }));
  expect(models.map(({ name }) => name)).not.toContain("all-minilm");
});

test("a memory is recalled by its meaning", async () => {
  const { lectern } = await libraryOf(DOCUMENTS, {
    ...settings,
    embedder: "ollama:all-minilm",
    chatModel: "none",
  });
  await lectern.call("ask", { question: "I am allergic to peanuts. My bicycle is a Brompton." });
  const { answer } = await lectern.call("ask", { question: "Which foods do I have to avoid eating?" });
  expect(answer).toBe("> I am allergic to peanuts.");
});
