import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { DOCUMENTS } from "../support/agent.js";
import { KEYWORDS_ONLY, libraryOf } from "../support/library.js";

test("a real model plans under its schema, and every quotation of its report is in its source", async () => {
  const { lectern } = await libraryOf(DOCUMENTS, {
    ...KEYWORDS_ONLY,
    temperature: 0,
    chatModel: "smollm2-360m",
  });
  const { id: researchId } = await lectern.call("planResearch", {
    topic: "The lease of the mill",
    searches: 2,
  });
  await lectern.call("editOutline", { researchId, outline: [{ heading: "How much is the rent?" }] });
  const { state, report, sentences, citations, traceId } = await lectern.call("runResearch", { researchId });
  expect([state, report]).toEqual(["done", expect.stringContaining("1,577")]);
  for (const { citations: numbers, quotes } of sentences)
    expect(readFileSync(citations[numbers[0] - 1].path, "utf8")).toContain(quotes[0]);
  const { steps } = await lectern.call("trace", { traceId });
  const constrained = steps.filter(({ request }) => request?.schema);
  expect(constrained.map(({ output }) => Object.keys(JSON.parse(output.text)))).toEqual([
    ["sections"],
    ["look_up"],
  ]);
});
