import { randomBytes } from "node:crypto";
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { agentWith, DOCUMENTS, promptOf } from "../support/agent.js";
import { tracesOf, withStore } from "../support/ingest.js";
import { writeFiles } from "../support/library.js";

const RENT = "How much is the rent?";
const ANSWER = "The rent is 1,577 euros a month.";

test("chats outlast a restart, and can be searched, renamed, exported and deleted", async () => {
  const { ask, lectern, open, docs } = await agentWith({
    replies: [`${ANSWER} ![x](http://localhost/a.png) <img src=x> Pigs fly.`, "550元。"],
  });
  const { chatId, traceId } = await ask(RENT);
  await ask("北京的住宿标准是多少？");
  await lectern.close();

  const { call } = open();
  expect((await call("chats", {})).map(({ title }) => title)).toEqual(["北京的住宿标准是多少？", RENT]);
  expect(await call("chats", { query: "EUROS rent" })).toMatchObject([
    { id: chatId, excerpt: expect.stringContaining("euros") },
  ]);
  expect(await call("chats", { query: "住宿" })).toHaveLength(1);
  await call("renameChat", { chatId, title: "Mill" });
  const { markdown } = await call("exportChat", { chatId });
  expect(markdown).toMatch(/^# Mill\n\n## How much is the rent\?\n\nThe rent is 1,577 euros a month\. \[1\]/);
  expect(markdown).toContain(`- [1] ${join(docs, "lease.txt")}\n  > ${ANSWER}`);
  expect(markdown).toContain("Pigs fly. *(no source found)*");
  expect(markdown).not.toMatch(/!\[|<img/);
  await call("deleteChat", { chatId });
  await expect(call("trace", { traceId })).rejects.toMatchObject({ code: "not-found" });
  await expect(call("ask", { question: RENT, chatId })).rejects.toThrow(/no chat/);
});

test("editing or regenerating replaces a turn and those after it, unless nothing comes", async () => {
  const { ask, lectern, server } = await agentWith({ replies: () => ANSWER });
  const { id: turnId, chatId } = await ask(RENT);
  await ask("Thanks", { chatId });
  const questions = async () =>
    (await lectern.call("chat", { chatId })).turns.map(({ question }) => question);

  server.replies = [{ status: 500, error: "down" }, "Three months of notice.", "It is three months."];
  expect((await lectern.call("regenerate", { turnId })).ending).toBe("failed");
  expect(await questions()).toEqual([RENT, "Thanks"]);
  const edited = await lectern.call("editQuestion", { turnId, question: "How much notice?" });
  expect(promptOf(server.requests.at(-1))).not.toContain("Thanks");
  expect((await lectern.call("regenerate", { turnId: edited.id })).answer).toBe("It is three months. [1]");
  expect(await questions()).toEqual(["How much notice?"]);
});

test("a citation follows a moved file, and says when it was edited or removed", async () => {
  const { ask, lectern, docs } = await agentWith({ replies: [ANSWER] });
  const { chatId } = await ask(RENT);
  const citation = async () => (await lectern.call("chat", { chatId })).turns[0].citations[0];
  expect((await citation()).changed).toBeUndefined();
  renameSync(join(docs, "lease.txt"), join(docs, "moved.txt"));
  await lectern.call("sync", {});
  expect(await citation()).toMatchObject({ path: join(docs, "moved.txt") });
  expect(await citation()).not.toHaveProperty("changed");
  renameSync(join(docs, "moved.txt"), join(docs, "lease.txt"));
  await lectern.call("sync", {});
  writeFileSync(join(docs, "lease.txt"), "The rent is 2,000 euros.");
  expect((await citation()).changed).toBe("edited");
  await lectern.call("sync", {});
  expect(await citation()).toMatchObject({ changed: "edited", quote: ANSWER });
  await lectern.call("remove", { paths: [join(docs, "lease.txt")] });
  expect((await citation()).changed).toBe("removed");
});

test("clearing quotations leaves no word of a removed document, even one renamed since, and keeps the rest", async () => {
  const secret = "The safe opens with qzxvwkjq.";
  const { ask, lectern, docs, data, cli, server } = await agentWith({
    files: { ...DOCUMENTS, "safe.txt": `${secret} The rent is kept there.` },
    replies: [
      `<think>qzxvwkjq</think>${secret} ${ANSWER}`,
      "I said qzxvwkjq.",
      {
        calls: [
          {
            name: "search_knowledge_base",
            arguments: { query: "climbing roses healthy bud safe", top_k: 1 },
          },
        ],
      },
      "Prune the roses in February.",
    ],
  });
  const { chatId } = await ask("What opens the safe, and how much is the rent a month?");
  await ask("Repeat that", { chatId });
  const other = await ask("When are climbing roses pruned down to a healthy bud?");
  expect(JSON.stringify(other.steps)).toContain("qzxvwkjq");
  expect(promptOf(server.requests[3])).not.toContain("qzxvwkjq");
  const path = join(docs, "vault.txt");
  renameSync(join(docs, "safe.txt"), path);
  await lectern.call("sync", {});
  const packed = withStore(data, ({ db }) => db.column("SELECT substr(trace, -200, 60) FROM traces"));

  expect((await cli(["remove", path])).stdout).toMatch(/remain in 1 chat and 2 traces.*--clear-quotations/);
  expect(tracesOf(data, "qzxvwkjq")).not.toEqual([]);
  expect(await cli(["remove", path, "--clear-quotations"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Cleared"),
  });
  for (const bytes of ["qzxvwkjq", ...packed]) expect(tracesOf(data, bytes)).toEqual([]);
  const { turns } = await lectern.call("chat", { chatId });
  expect(turns.map(({ answer }) => answer)).toEqual([
    expect.stringMatching(/^The rent is 1,577.*\[…\]$/),
    "[…]",
  ]);
  expect(JSON.stringify(await lectern.call("trace", { traceId: other.traceId }))).not.toContain("qzxvwkjq");
  expect(await lectern.call("quotationsOf", { paths: [path] })).toEqual({
    chats: [],
    research: [],
    traces: 0,
  });
});

test("a replay needs no model, and shows what differs now", async () => {
  const { ask, lectern, server, docs } = await agentWith({
    replies: ["TOOL_CALL: read_document\nARGS: boiler.txt", ANSWER, "It is 1,577 euros."],
  });
  const { traceId } = await ask(RENT);
  const differing = async (model) =>
    (await lectern.call("replay", { traceId, model })).differences.map(({ what }) => what);
  expect(await differing()).toEqual([]);
  expect(server.requests).toHaveLength(2);
  expect(await differing("scripted")).toEqual(["steps", "prompt", "answer"]);

  await server.close();
  writeFiles(docs, { "lease.txt": "The rent is 1,800 euros a month." });
  await lectern.call("sync", {});
  const { same, differences, trace } = await lectern.call("replay", { traceId });
  expect(same).toBe(false);
  expect(differences.map(({ what }) => what)).toEqual(
    expect.arrayContaining(["ranks", "evidence", "prompt"]),
  );
  expect(differences.find(({ what }) => what === "evidence").after).toContain("1,800");
  expect(trace.answer).toContain("1,577");
  expect(await lectern.call("chats", {})).toHaveLength(1);
});

test("a trace is exported and imported whole, and the oldest are pruned", async () => {
  const { ask, lectern } = await agentWith({ replies: [ANSWER], settings: { traceMegabytes: 1 } });
  const { traceId, chatId } = await ask(RENT);
  const exported = JSON.parse(JSON.stringify(await lectern.call("trace", { traceId })));
  const add = (id, more) => lectern.call("importTrace", { trace: { ...exported, id, ...more } });
  await add("copy");
  expect(await lectern.call("trace", { traceId: "copy" })).toEqual({ ...exported, id: "copy" });
  expect((await lectern.call("replay", { traceId: "copy" })).same).toBe(true);
  await expect(add("bad", { steps: [{ kind: "model" }] })).rejects.toThrow(/not an exported trace: steps\.0/);

  for (const id of ["a", "b"]) await add(id, { answer: randomBytes(600_000).toString("base64") });
  for (const gone of [traceId, "a"])
    await expect(lectern.call("trace", { traceId: gone })).rejects.toThrow(/pruned/);
  expect((await lectern.call("trace", { traceId: "b" })).id).toBe("b");
  expect((await lectern.call("chat", { chatId })).turns).toHaveLength(1);
});
