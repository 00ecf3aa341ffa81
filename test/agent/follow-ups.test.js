import { renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { leansOnChat } from "../../src/agent/question/follow-up.js";
import { ownWords } from "../../src/agent/question/own-words.js";
import { estimateTokens } from "../../src/base/text/tokens.js";
import { filler } from "../search/support.js";
import { agentWith, DOCUMENTS, promptOf } from "../support/agent.js";

const BOILER = "Who serviced the boiler?";
const PRUNING = "When should climbing roses be pruned?";
const TINY = [{ name: "tiny", parameters: 360e6 }];
const queriesOf = (turn) => turn.stepsOf("search").map(({ query }) => query);
const purposesOf = (turn) => turn.stepsOf("model").map(({ purpose }) => purpose);

test.each([
  ["And when?", true],
  ["Where did he work?", true],
  ["Tell me more.", true],
  ["Please explain in more detail", true],
  ["Why?", true],
  ["详细说说", true],
  ["它由谁审批？", true],
  [PRUNING, false],
  ["Tell me more about climbing roses", false],
  ["北京的住宿标准是多少？", false],
])("%s leans on the chat: %s", (question, leans) => {
  expect(leansOnChat(question)).toBe(leans);
});

test.each([
  ["Who is Ada King?|And when?", ["Who is Ada King? And when?"]],
  ["Who is Ada King?|And Bo?|Is he paid?", ["Is he paid?", "Who is Bo? Is he paid?"]],
  ["What did Ada sell in March?|And in April?|And Bo?", ["What did Bo sell in April?"]],
  ["What did Ada sell in Leeds?|And in York?", ["What did Ada sell in York?"]],
  [
    "What did Ada sell in March?|More than April?",
    ["More than April?", "What did Ada sell in March? More than April?"],
  ],
  ["What did Ada pay Bo?|And Cy?", ["And Cy?", "What did Ada pay Bo? And Cy?"]],
  ["What is Ada's wage?|And her age?|And Bo's?", ["What is Bo's wage? And her age?"]],
  ["Who is Ada King?|Did she meet Bo?", ["Did she meet Bo?", "Who is Ada King? Did she meet Bo?"]],
  ["Who is Ada King?|Is she paid?|Tell me more.", ["Is she paid?", "Who is Ada King? Is she paid?"]],
  ["Who is Ada King?|And Bo?|Who built the mill?|Why?", ["Who built the mill? Why?"]],
  ["房屋租金是多少？|税呢？", ["税呢？", "房屋租金是多少？ 税呢？"]],
  ["房屋租金是多少？|还有呢？", ["房屋租金是多少？"]],
  ["Tell me more.", ["Tell me more."]],
])("without a rewrite, %s searches %j", (chat, queries) => {
  const history = chat.split("|").map((question) => ({ question, answer: "" }));
  const namesIn = (question) => question.match(/(?<= )[A-Z][a-z]+/g) ?? [];
  expect(ownWords({ question: history.pop().question, history }, namesIn)).toEqual(queries);
});

test("a follow-up is rewritten, into several queries if need be, and sees the turns before", async () => {
  const queries = ["When was the boiler serviced?", "When was the boiler valve checked?"];
  const { ask, server } = await agentWith({
    replies: ["Maria Keller serviced it.", JSON.stringify({ queries }), "In March 2024."],
  });
  const { chatId } = await ask("Who serviced the boiler?");
  expect(server.requests).toHaveLength(1);
  const turn = await ask("And when?", { chatId });
  expect(turn.stepsOf("rewrite")[0].queries).toEqual(queries);
  expect(queriesOf(turn)).toEqual(queries);
  expect(turn.answer).toBe("In March 2024. [1]");
  const [, rewrite, answer] = server.requests;
  expect(answer.messages.slice(1, 3).map(({ content }) => content)).toEqual([
    "Who serviced the boiler?",
    "Maria Keller serviced it.",
  ]);
  expect(rewrite.messages.slice(0, 3)).toEqual(answer.messages.slice(0, 3));
});

test.each([["not JSON"], [{ status: 500, error: "broken" }], ['{"queries": ["Penguins"]}']])(
  "when rewriting gives %j, the user's words are searched",
  async (reply) => {
    const { ask } = await agentWith({ replies: ["550元。", reply, "由张伟明审批。"] });
    const { chatId } = await ask("北京的住宿标准是多少？");
    const turn = await ask("它由谁审批？", { chatId });
    expect(queriesOf(turn)).toContain("它由谁审批？");
    expect(turn).toMatchObject({ ending: "done", sentences: [{ supported: true }] });
  },
);

test("without a model, a follow-up keeps its subject, and a change of subject is followed", async () => {
  const { ask } = await agentWith({ models: [] });
  const { chatId } = await ask("Who serviced the boiler?");
  expect((await ask("And when?", { chatId })).sentences[0].text).toContain("March 2024");
  expect((await ask("How much notice must they give?", { chatId })).sentences[0].text).toContain(
    "three months",
  );
});

test("a short question on another subject does not borrow the last one's answer", async () => {
  const { ask } = await agentWith({ models: [] });
  const { chatId } = await ask("How much is the monthly rent in euros?");
  expect((await ask("And the notice?", { chatId })).sentences[0].text).toContain("three months");
  expect((await ask("Who invented the telephone?", { chatId })).found).toBe(false);
});

test("a rewrite that only repeats an earlier question is not searched in the new one's place", async () => {
  const { ask } = await agentWith({
    replies: ["Maria Keller.", JSON.stringify({ queries: [BOILER] }), "No."],
  });
  const { chatId } = await ask(BOILER);
  const question = "Does that boiler leak?";
  expect(queriesOf(await ask(question, { chatId }))).toEqual([question, `${BOILER} ${question}`]);
});

test.each([PRUNING, "北京的住宿标准是多少？"])(
  "a follow-up that stands alone is not rewritten: %s",
  async (question) => {
    const { ask } = await agentWith({ replies: ["Maria Keller.", "In February."] });
    const turn = await ask(question, { chatId: (await ask(BOILER)).chatId });
    expect(purposesOf(turn)).toEqual(["answer"]);
    expect(queriesOf(turn)).toEqual([question]);
  },
);

test("a full question is still rewritten when no passage clearly answers it", async () => {
  const queries = ["Which engineer signed the boiler log?"];
  const { ask } = await agentWith({
    replies: ["Maria Keller.", JSON.stringify({ queries }), "Maria Keller."],
  });
  const question = "Which engineer signed the log?";
  expect(queriesOf(await ask(question, { chatId: (await ask(BOILER)).chatId }))).toEqual([
    question,
    ...queries,
  ]);
});

test("a model too small to rewrite is not asked to, and words with no subject are not searched alone", async () => {
  const { ask } = await agentWith({ models: TINY, replies: ["Maria Keller.", "Its valve does not leak."] });
  const turn = await ask("Tell me more.", { chatId: (await ask(BOILER)).chatId });
  expect(purposesOf(turn)).toEqual(["answer"]);
  expect(queriesOf(turn)).toEqual([BOILER]);
  expect(turn.sentences).toMatchObject([{ supported: true }]);
  expect(turn.stepsOf("model")[0].request.maxTokens).toBe(400);
});

test("a replay follows the recording whether or not today's library calls for a rewrite", async () => {
  const replies = ["Maria Keller.", JSON.stringify({ queries: [PRUNING] }), "In February."];
  const { ask, lectern } = await agentWith({ replies });
  const turn = await ask("And that?", { chatId: (await ask(BOILER)).chatId });
  const trace = await lectern.call("trace", { traceId: turn.traceId });
  const replayOf = async (changes) => {
    const { traceId } = await lectern.call("importTrace", { trace: { ...trace, ...changes } });
    return (await lectern.call("replay", { traceId })).trace.answer;
  };
  expect(await replayOf({ id: "aaaaaaaaaaaa", question: PRUNING })).toMatch(/^In February/);
  const steps = trace.steps.filter(({ purpose }) => purpose !== "rewrite");
  expect(await replayOf({ id: "bbbbbbbbbbbb", steps })).toMatch(/^In February/);
});

test.each(["mill", "barn"])(
  "a follow-up stays with the file that was cited, unless it names another: %s",
  async (place) => {
    const lease = (name, tenant) =>
      `Lease\n\n${tenant} rents the ${name}. The deposit amount is ${name.charCodeAt(0)} euros.`;
    const files = {
      ...DOCUMENTS,
      "lease.txt": "Nothing.",
      "mill.txt": lease("mill", "Ada"),
      "barn.txt": lease("barn", "Bo"),
    };
    const { ask } = await agentWith({ files, models: [] });
    const { chatId } = await ask(`Who rents the ${place}?`);
    const bestFor = async (question) =>
      (await ask(question, { chatId })).stepsOf("search")[0].result.candidates[0];
    const best = await bestFor("What is the deposit amount?");
    expect([basename(best.path), best.reasons]).toEqual([`${place}.txt`, ["focus"]]);
    const other = place === "mill" ? "barn" : "mill";
    expect(basename((await bestFor(`What is the deposit amount in ${other}.txt?`)).path)).toBe(
      `${other}.txt`,
    );
  },
);

test("several queries bring no more evidence than one question would", async () => {
  const subjects = ["staffing", "logistics", "weather"];
  const files = Object.fromEntries(
    subjects.map((subject) => [
      `${subject[0]}.txt`,
      Array.from(
        { length: 20 },
        (_, i) => `Plan ${i} for ${subject} came up in week ${i}. ${filler(1).slice(0, 200)}`,
      ).join("\n\n"),
    ]),
  );
  const queries = subjects.map((subject) => `What is the plan for ${subject}?`);
  const { ask, server } = await agentWith({
    files,
    replies: ["None.", JSON.stringify({ queries }), "None."],
  });
  const turn = await ask("And those?", { chatId: (await ask("What is the plan?")).chatId });
  expect(queriesOf(turn)).toEqual(queries);
  const [first, , followUp] = server.requests.map((request) => estimateTokens(promptOf(request)));
  expect(first).toBeGreaterThan(600);
  expect(followUp).toBeLessThan(first * 1.2);
});

const leaseOf = (town, deposit) =>
  `# Lease\n\n## Place\n\nThe flat lies in ${town}. ${filler(1)}\n\n## Deposit\n\nThe deposit is ${deposit} euros. ${filler(1)}`;
const LEASES = { "a/one.md": leaseOf("Bristol", 1400), "b/two.md": leaseOf("Leeds", 1800) };

async function chatAbout(town) {
  const agent = await agentWith({ files: LEASES, models: [] });
  const { chatId } = await agent.ask(`Which flat lies in ${town}?`);
  const ask = (question, options) => agent.ask(question, { chatId, ...options });
  const favouredIn = (turn) => [
    ...new Set(
      turn
        .stepsOf("search")
        .flatMap(({ result }) => result.candidates.filter(({ reasons }) => reasons.includes("focus")))
        .map(({ path }) => basename(path)),
    ),
  ];
  return { ...agent, ask, favouredIn };
}

test("the cited file is not favoured for a name that only another has", async () => {
  const { ask, favouredIn } = await chatAbout("Bristol");
  expect(favouredIn(await ask("What is the deposit in Bristol?"))).toEqual(["one.md"]);
  expect(favouredIn(await ask("What is the deposit in Leeds?"))).toEqual([]);
});

test("the cited file is followed when it is renamed, and forgotten when it is removed", async () => {
  const { ask, favouredIn, docs, lectern } = await chatAbout("Leeds");
  renameSync(join(docs, "b/two.md"), join(docs, "b/moved.md"));
  await lectern.call("sync", {});
  expect(favouredIn(await ask("And the deposit?"))).toEqual(["moved.md"]);
  rmSync(join(docs, "b/moved.md"));
  await lectern.call("sync", {});
  const { traceId } = await ask("And the deposit?");
  expect((await lectern.call("trace", { traceId })).focus).toBeUndefined();
});

test("the cited file stays out of a question that is limited to others", async () => {
  const { ask, docs } = await chatAbout("Leeds");
  const turn = await ask("And the deposit?", { in: join(docs, "a") });
  const seen = turn.stepsOf("search").flatMap(({ result }) => result.candidates);
  expect([...new Set(seen.map(({ path }) => basename(path)))]).toEqual(["one.md"]);
});

test.each([
  ["Bristol", 1400],
  ["Leeds", 1800],
])("follow-ups about %s quote what they ask for, from the same file, once", async (town, deposit) => {
  const { ask } = await chatAbout(town);
  for (const question of ["And the deposit?", "Tell me more.", "Is it in euros?"]) {
    const quoted = (await ask(question)).sentences.map(({ text }) => text);
    expect(quoted[0]).toBe(`The deposit is ${deposit} euros.`);
    expect(quoted).toEqual([...new Set(quoted)]);
  }
});

test("a follow-up's own words bring one passage when its rewrite finds none of them", async () => {
  const [question, queries] = ["And the deposit amount?", ["For what amount is the flat in Bristol?"]];
  const replies = ["The flat lies in Bristol.", JSON.stringify({ queries }), "The deposit is 1400 euros."];
  const { ask } = await agentWith({ files: LEASES, replies });
  const turn = await ask(question, { chatId: (await ask("Which flat lies in Bristol?")).chatId });
  expect(queriesOf(turn)).toEqual([...queries, question]);
  expect(turn.stepsOf("search")[1].result.passages.map(({ path }) => basename(path))).toEqual(["one.md"]);
  expect(turn.sentences).toMatchObject([{ supported: true }]);
});
