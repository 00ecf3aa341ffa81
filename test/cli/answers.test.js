import { join } from "node:path";
import { expect, test } from "vitest";
import { agentWith } from "../support/agent.js";
import { writeFiles } from "../support/library.js";

const RENT = "How much is the rent?";
const linesOf = ({ stdout }) => stdout.trim().split("\n").map(JSON.parse);

test("ask, trace and replay give the fields that scripts rely on", async () => {
  const { cli, docs, root } = await agentWith({ replies: () => "The rent is 1,577 euros." });
  const input = [{ query: RENT }, { query: RENT, in: join(docs, "garden") }, {}]
    .map((line) => JSON.stringify(line))
    .join("\n");
  const [answered, refused, wrong] = linesOf(
    await cli(["ask", "--batch", "--json", "--model", "scripted"], { input }),
  );
  expect(answered).toMatchObject({
    answer: "The rent is 1,577 euros. [1]",
    found: true,
    sentences: [{ text: "The rent is 1,577 euros.", citations: [1], supported: true }],
    citations: [{ n: 1, path: join(docs, "lease.txt"), page: null, quote: expect.stringContaining("1,577") }],
    promptTokens: 100,
    firstTokenMs: expect.any(Number),
  });
  expect(refused).toMatchObject({ found: false, promptTokens: 0, firstTokenMs: expect.any(Number) });
  expect(refused.chatId).not.toBe(answered.chatId);
  expect(wrong.error.code).toBe("invalid");

  const [trace] = linesOf(await cli(["trace", answered.traceId, "--json"]));
  expect(trace.steps).toMatchObject([{ kind: "search", ms: expect.any(Number) }, { kind: "model" }]);
  writeFiles(root, { "trace.json": JSON.stringify({ ...trace, id: "copy" }) });
  await cli(["trace", "--import", join(root, "trace.json")]);
  expect(linesOf(await cli(["replay", "copy", "--json"]))).toEqual([{ same: true, differences: [] }]);
});

test("people see doubts, sources and a way to retry, and a model cannot steer the terminal", async () => {
  const { cli } = await agentWith({
    replies: [
      { text: "The rent is 1,800 euros. \x1b[2JPigs fly.", error: "the runner died" },
      "It is 1,577 euros.",
    ],
  });
  const { stdout, stderr, code } = await cli(["ask", RENT]);
  expect(stdout).toMatch(
    /1,800 euros\. \[1\] \(differs from the source: 1,800\).*\(no source found\)\n\n\[1\] .*lease\.txt\n/,
  );
  expect(stdout).not.toContain("\x1b");
  expect(code).toBe(1);
  const retry = /the runner died[^]*To retry: lectern (.*)/.exec(stderr)[1].split(" ");
  expect(await cli(retry)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^It is 1,577 euros\. \[1\]\n/),
  });
});

test("chat keeps one conversation", async () => {
  const { cli } = await agentWith({ models: [] });
  const turns = linesOf(await cli(["chat", "--json"], { input: "Who serviced the boiler?\n\nAnd when?\n" }));
  expect(turns[1]).toMatchObject({ chatId: turns[0].chatId, answer: expect.stringContaining("March 2024") });
});
