import { join } from "node:path";
import { expect, test } from "vitest";
import { agentWith } from "../support/agent.js";
import { writeFiles } from "../support/library.js";

test("traces saved as questions score a later model's answers, refusals, citations and calls", async () => {
  const { ask, lectern, server, root } = await agentWith({
    replies: ["The rent is 1,577 euros.", "Maria Keller serviced the boiler."],
  });
  const set = join(root, "set");
  for (const question of ["How much is the rent?", "Who serviced the boiler?", "Which planet has rings?"])
    await lectern.call("saveAsTest", { traceId: (await ask(question)).traceId, set });
  writeFiles(root, {
    "other.jsonl": '{"text": "Who painted Guernica?"}\n{"text": "When are roses pruned?"}',
  });

  server.replies = [
    '<tool_call>{"name": "erase", "arguments": {}}</tool_call>',
    '<tool_call>{"name": "list_documents", "arguments": {}}</tool_call>',
    "The rent is 1,577 euros a month.",
    "The documents do not say.",
    "In February.",
  ];
  const { results } = await lectern.call("evaluate", { set, unrelated: join(root, "other.jsonl") });
  expect(results[0]).toMatchObject({
    found: 1,
    answersRight: 0.5,
    wronglyRefused: 0.5,
    refusalsRight: 1,
    unrelatedRefused: 0.5,
    citationsRight: 1,
    validCalls: 0.5,
    promptTokens: 400 / 3,
  });
  expect(await lectern.call("chats", {})).toHaveLength(3);
  await expect(lectern.call("evaluate", { set, answers: true })).rejects.toThrow("the script has ended");
});

test("a question is saved on a line of its own, though an editor left the last one open", async () => {
  const { ask, lectern, root } = await agentWith({ replies: ["The rent is 1,577 euros."] });
  writeFiles(root, { "mine.jsonl": '{"text": "Who serviced the boiler?", "answers": ["Keller"]}' });
  const set = join(root, "mine.jsonl");
  await lectern.call("saveAsTest", { traceId: (await ask("How much is the rent?")).traceId, set });
  expect((await lectern.call("evaluate", { set })).results).toMatchObject([{ questions: 2 }]);
});
