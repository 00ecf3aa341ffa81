import { expect, test } from "vitest";
import { rerank } from "../../src/search/ranking/rerank.js";
import { searchable } from "./support.js";

test("a search is stopped by its id, and the next is not", async () => {
  const { lectern, search } = await searchable({ "rent.txt": "The rent is due in May." });
  const [stale, newest] = [search("ren", { runId: "a" }), search("rent", { runId: "b" })];
  await lectern.call("stop", { runId: "a" });
  await expect(stale).rejects.toMatchObject({ code: "cancelled" });
  expect((await newest).passages).toHaveLength(1);
});

test("a stopped search gives the reranker no further round", async () => {
  const stopping = new AbortController();
  const contenders = Array.from({ length: 20 }, (_, id) => ({
    passage: { id, text: `Passage ${id}`, headings: [] },
    content: { language: "en" },
    match: 1,
    preferences: {},
  }));
  const plan = { query: { question: "rent", language: "en" }, sources: { meant: [] } };
  let rounds = 0;
  async function score(_, texts) {
    rounds++;
    stopping.abort();
    return texts.map(() => 0);
  }
  await expect(rerank(contenders, plan, { score }, { topK: 20, signal: stopping.signal })).rejects.toThrow(
    /aborted/,
  );
  expect(rounds).toBe(1);
});
