import fc from "fast-check";
import { expect, test } from "vitest";
import { readOutput } from "../../src/agent/loop/output.js";

const TOOLS = ["search_knowledge_base", "list_documents"];
const JSON_CALL = '{"name": "search_knowledge_base", "arguments": {"query": "rent {due}"}}';

const CALLS = {
  "bare JSON": JSON_CALL,
  "fenced JSON": `\`\`\`json\n${JSON_CALL}\n\`\`\``,
  "a list": `[TOOL_CALLS] [${JSON_CALL}]`,
  tags: `<tool_call>\n${JSON_CALL}\n</tool_call>`,
  "a tag in square brackets": `[tool_call]${JSON_CALL}`,
  "an unclosed tag and brace": `<tool_call>${JSON_CALL.slice(0, -1)}`,
  "Python's quotes": `<tool_call>[${JSON_CALL.replaceAll('"', "'")}]</tool_call>`,
  parameters: JSON_CALL.replace("arguments", "parameters"),
  ReAct: 'Thought: I need it.\nAction: search_knowledge_base\nAction Input: {"query": "rent {due}"}',
  "ReAct in bold, with plain input": "**Action:** search_knowledge_base\n**Action Input:** rent {due}",
  "ReAct with named arguments": 'Action: search_knowledge_base(query="rent {due}", top_k=3)',
  "a made-up observation": `${JSON_CALL}\nObservation: none\n{"name": "list_documents", "arguments": {}}`,
  TOOL_CALL: 'TOOL_CALL: search_knowledge_base\nARGS: {"query": "rent {due}"}',
  "one line": 'TOOL_CALL: search_knowledge_base ARGS: {"query": "rent {due}"}',
};

const prefixesOf = (text) => Array.from(text, (_, i) => text.slice(0, i + 1));

test.each(Object.entries(CALLS))("a call written as %s is read, and never shows", (_, text) => {
  const { calls, prose } = readOutput(text, TOOLS, true);
  expect(calls.map(({ name }) => name)).toEqual(["search_knowledge_base"]);
  expect(JSON.stringify(calls[0].arguments)).toContain("rent {due}");
  expect(prose).toBe("");
  for (const prefix of prefixesOf(text)) expect(readOutput(prefix, TOOLS, false).prose, prefix).toBe("");
});

test.each([
  'search_knowledge_base(query="rent", top_k=3)',
  'Let me check. Action: search_knowledge_base\nAction Input: query="rent", top_k=3',
])("%j is a call with both arguments", (text) => {
  const [call] = readOutput(text, TOOLS, true).calls;
  expect(JSON.parse(call.arguments)).toEqual({ query: "rent", top_k: 3 });
});

test("an answer that is written as an action is an answer", () => {
  const text = "Thought: Hm.\nAction: Final Answer\nAction Input: Yes.";
  expect(readOutput(text, TOOLS, true)).toMatchObject({ thoughts: "Hm.", prose: "Yes.", calls: [] });
});

test.each([
  '{"action": "Final Answer", "action_input": "It is \\"due\\"."}',
  'Thought: Hm.\nAction:\n```json\n{\n  "action": "Final Answer",\n  "action_input": "It is \\"due\\"."\n}\n```',
  '{"thought": "Hm.", "action": "final_answer", "input": "It is \\"due\\"."}',
  '<tool_call>{"name": "final_answer", "arguments": {"answer": "It is \\"due\\"."}}</tool_call>',
])("the answer in %j shows without its JSON", (text) => {
  expect(readOutput(text, TOOLS, true)).toMatchObject({ prose: 'It is "due".', calls: [], broken: false });
  for (const prefix of prefixesOf(text))
    expect(['It is "due".', ""], prefix).toContain(readOutput(prefix, TOOLS, false).prose);
});

test.each([
  "<think>Let me see.</think>\n\nIt is due.",
  "<thinking>Let me see.</thinking>It is due.",
  "Thought: Let me see.\nFinal Answer: It is due.",
  "**Thought:** Let me see. Answer: It is due.",
  "Thought: Let me see.\n\nIt is due.",
])("the thought in %j stays out of the answer however it is cut", (text) => {
  expect(readOutput(text, TOOLS, true)).toMatchObject({ thoughts: "Let me see.", prose: "It is due." });
  for (const prefix of prefixesOf(text))
    expect("It is due.".startsWith(readOutput(prefix, TOOLS, false).prose), prefix).toBe(true);
});

test("text before a closing tag that was never opened is a thought", () => {
  expect(readOutput("Hm.</think>Yes.", TOOLS, true)).toMatchObject({ thoughts: "Hm.", prose: "Yes." });
});

test.each([
  'The record is:\n{"name": "Maria", "age": 40}',
  "The minutes end with:\nAction: call the plumber on Monday",
  "Models write `<think>` and `</think>` around thoughts.",
  "Call it so:\nset_timeout(seconds=5)",
  "[1] The rent is due. A < b.",
])("%j is an answer", (text) => {
  expect(readOutput(text, TOOLS, true)).toEqual({ thoughts: "", prose: text, calls: [], broken: false });
});

test("a call that cannot be read is reported as broken", () => {
  expect(readOutput("<tool_call>please look for rent", TOOLS, true)).toMatchObject({
    broken: true,
    prose: "",
  });
});

test("no mix of markers makes it throw or show a tag", () => {
  const piece = fc.constantFrom(
    "<think>",
    "</think>",
    "<tool_call>",
    "Action:",
    "TOOL_CALL:",
    "{",
    "}",
    '"',
    "\n",
    " a",
    JSON_CALL,
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 9 }), fc.boolean(), (pieces, final) => {
      expect(readOutput(pieces.join(""), TOOLS, final).prose).not.toMatch(/<think>|<tool_call>|TOOL_CALL:/);
    }),
    { seed: 7, numRuns: 500 },
  );
});
