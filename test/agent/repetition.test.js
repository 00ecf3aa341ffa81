import fc from "fast-check";
import { expect, test } from "vitest";
import { beforeRepetition } from "../../src/agent/loop/repetition.js";
import { agentWith } from "../support/agent.js";

const RENT = "The rent is 1,577 euros a month.";
const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i + 1)).join("\n");

test("a model that goes round is stopped, its answer kept once, and its replay is the same", async () => {
  const round = `${RENT} The tenant must give three months of notice. `;
  const { ask, lectern } = await agentWith({ replies: [{ text: round.repeat(8), end: "stall" }] });
  const turn = await ask("How much is the rent?");
  expect(turn.sentences.map(({ text }) => text).join(" ")).toBe(round.trim());
  expect(turn).toMatchObject({ ending: "done", found: true });
  expect(turn.stepsOf("decision")).toMatchObject([{ decision: "cut-short" }]);
  expect(await lectern.call("replay", { traceId: turn.traceId })).toMatchObject({ same: true });
});

test.each([
  [lines(20, (n) => `${n}. The valve does not leak [${n}].`), "1. The valve does not leak [1]."],
  [`标准如下：\n${"住宿标准为每晚五百元，".repeat(30)}`, "标准如下：\n住宿标准为每晚五百元，"],
])("a circle is found through numbering, and in Chinese", (text, kept) =>
  expect(beforeRepetition(text)).toBe(kept),
);

test.each([
  ["a table", lines(40, (n) => `| Room ${n} | not inspected, no key, no tenant |`)],
  ["figures", "0, 0, 1, 0, ".repeat(60)],
  ["code", `\`\`\`\n${"total += next(rows);\n".repeat(30)}\`\`\``],
  ["a recapitulation", `${lines(9, (n) => `Clause ${n} binds the tenant.`)}\n`.repeat(2)],
])("%s is no circle", (_, text) => expect(beforeRepetition(text)).toBeUndefined());

test("what is kept does not depend on how much more was written", () => {
  const clauses = fc.array(
    fc.constantFrom(`${RENT} `, "It is payable in advance, ", "好的。", "\n2. ", "no"),
    {
      minLength: 30,
      maxLength: 60,
    },
  );
  fc.assert(
    fc.property(clauses, clauses, (first, more) => {
      const kept = beforeRepetition(first.join(""));
      fc.pre(kept !== undefined);
      expect(beforeRepetition([...first, ...more].join(""))).toBe(kept);
    }),
    { seed: 5, numRuns: 50 },
  );
});
