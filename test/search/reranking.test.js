import { expect, test } from "vitest";
import { estimateTokens } from "../../src/base/text/tokens.js";
import { rerank } from "../../src/search/ranking/rerank.js";

const QUESTION = "When is the rent due?";
const ANSWER = "The rent is due in May.";
const FILLER = "We kept to plan in every week of the year, and expect very little to change after that. ";
const concepts = ["rent", "due"].map((word) => ({ word, key: ` ${word} `, weight: 1, count: 1 }));
const plan = {
  query: { question: QUESTION, language: "en" },
  sources: { meant: [] },
  concepts,
  subject: concepts,
  related: [],
};

/** In fusion's order. The one at `rank` holds the answer, and the reranker gives such a text `logit`. */
async function reranked({
  rank,
  logit = 9,
  context = "Minutes",
  answer = ANSWER,
  filler = FILLER,
  ...request
}) {
  const contenders = Array.from({ length: 30 }, (_, id) => ({
    passage: {
      id,
      context,
      head: "",
      body: `${filler.repeat(3)}${id === rank ? `${answer} ` : ""}${filler.repeat(3)}`,
    },
    content: { language: "en", hash: new Uint8Array(1) },
    match: 1 - id / 100,
    preferences: {},
  }));
  const rounds = [];
  async function score(_, texts) {
    rounds.push(texts);
    request.onRound?.();
    return texts.map((text) => (text.includes(answer) ? logit : -5));
  }
  await rerank(contenders, plan, { score }, request);
  return { best: contenders[0].passage.id, rounds };
}

test("a clear winner among the leading passages spares the rest a reading", async () => {
  const { best, rounds } = await reranked({ rank: 3 });
  expect([best, rounds.flat().length]).toEqual([3, 6]);
});

test("as many passages as are asked for are read whole, up to twenty", async () => {
  expect((await reranked({ rank: 3, topK: 10 })).rounds[0]).toHaveLength(10);
  expect((await reranked({ rank: 3, topK: 30 })).rounds.flat()).toHaveLength(20);
});

test("an answer far down is found by its gist", async () => {
  const { best, rounds } = await reranked({ rank: 17 });
  expect(best).toBe(17);
  const gist = rounds[1].find((text) => text.includes(ANSWER));
  expect(gist.length).toBeLessThan(rounds[0][0].length / 2);
  expect(gist).not.toContain("Minutes");
});

test("a gist is read under its headings when they hold the rest of the question", async () => {
  const { rounds } = await reranked({ rank: 17, context: "Rent", answer: "It is due in May." });
  expect(rounds[1].find((text) => text.includes("due"))).toMatch(/^Rent\n/);
});

test("sentences too long to shorten do not lengthen the reading", async () => {
  const { rounds } = await reranked({ rank: -1, filler: FILLER.replace(".", ",") });
  expect(rounds[1].length).toBeGreaterThan(3);
  expect(
    estimateTokens(
      rounds
        .flat()
        .map((text) => `${QUESTION} ${text}`)
        .join(" "),
    ),
  ).toBeLessThan(1850);
});

test("a stopped search gives the reranker no further round", async () => {
  const stopping = new AbortController();
  let rounds = 0;
  const onRound = () => (rounds++, stopping.abort());
  await expect(reranked({ rank: 17, signal: stopping.signal, onRound })).rejects.toThrow(/aborted/);
  expect(rounds).toBe(1);
});
