import type { ToolCall } from "../../inference/chat/chat-model.js";
import { FINAL_ANSWER, writtenCalls } from "./text-calls.js";

/** A model's text, taken apart. */
export interface Output {
  thoughts: string;
  /** What is meant for the user, unless there are calls. */
  prose: string;
  calls: ToolCall[];
  /** A call was begun, and cannot be read. */
  broken: boolean;
}

// A tag in backticks is being talked about.
const OPENS = "(?<!`)<think(?:ing)?>";
const CLOSES = "(?<!`)</think(?:ing)?>";
const TAGGED = new RegExp(`${OPENS}(.*?)(?:${CLOSES}|$)`, "gs");
/** Some templates put the opening tag in the prompt. */
const UNOPENED = new RegExp(`^(.*?)${CLOSES}`, "s");
const THOUGHT = /^[\s*]*(?:Thought|思考)\**[:：]\**\s*/;
const ANSWER = /(?:^|\n|(?<=[.!?。] ?))[ \t*]*(?:(?:Final )?Answer|答案|回答)\**[:：]\**\s*/;
const LEADING_ANSWER = new RegExp(`^\\s*(?:${ANSWER.source})`);

const TAGS = ["<think>", "<thinking>", "</think>", "</thinking>", "<tool_call>", "<|python_tag|>"];
const MARKERS = [...TAGS, "[TOOL_CALLS]", "[tool_call]", "TOOL_CALL:", '{"name"'];
const LINE_MARKERS = [
  "Thought:",
  "思考：",
  "Action:",
  "Answer:",
  "Final Answer:",
  "答案：",
  "回答：",
  "```json",
];

/** ReAct's answer, written as though it were a tool. */
const ANSWER_AS_ACTION = /^Action: *Final Answer\s*Action Input:/m;

/** Cuts off an end that more text could turn into a marker. */
function settled(text: string): string {
  const lineStart = text.trimEnd().lastIndexOf("\n") + 1;
  const line = text.slice(lineStart).replaceAll("*", "").trim();
  if (LINE_MARKERS.some((marker) => marker.startsWith(line))) return text.slice(0, lineStart);
  for (let length = Math.min(text.length, 14); length > 0; length--)
    if (MARKERS.some((marker) => marker.length > length && marker.startsWith(text.slice(-length))))
      return settled(text.slice(0, -length));
  return text;
}

/** ReAct's thought lasts until "Answer:". A model that forgets the label has thought for one line. */
function splitThought(text: string, final: boolean): [thought: string, prose: string] {
  const label = THOUGHT.exec(text);
  if (!label) return ["", text.replace(LEADING_ANSWER, "")];
  const rest = text.slice(label[0].length);
  const end = ANSWER.exec(rest) ?? (final ? /\n/.exec(rest) : null);
  return end ? [rest.slice(0, end.index), rest.slice(end.index + end[0].length)] : [rest, ""];
}

/** The text of an answer that was written as JSON, however it was nested. */
const wordsIn = (value: unknown): string =>
  typeof value === "object"
    ? paragraphs(Object.values(value ?? {}).map(wordsIn))
    : `${(value as string | undefined) ?? ""}`.trim();

/** Reads all that a model has written so far, so that where its chunks were cut cannot matter. */
export function readOutput(written: string, tools: string[], final: boolean): Output {
  const thoughts: string[] = [];
  const think = (_: string, thought: string) => (thoughts.push(thought), "");
  const untagged = (final ? written : settled(written)).replace(TAGGED, think).replace(UNOPENED, think);
  const {
    prose: beforeCalls,
    calls,
    broken,
  } = writtenCalls(untagged.trimStart().replace(ANSWER_AS_ACTION, "Answer:"), tools, final);
  const [first] = calls;
  if (first && FINAL_ANSWER.test(first.name)) {
    const aside = beforeCalls.replace(THOUGHT, "").replace(/\**Action\**:[\s*]*$/, "");
    return {
      thoughts: paragraphs([...thoughts, aside]),
      prose: wordsIn(first.arguments),
      calls: [],
      broken: false,
    };
  }
  const [thought, prose] = splitThought(beforeCalls, final);
  return { thoughts: paragraphs([...thoughts, thought]), prose: prose.trim(), calls, broken };
}

export const paragraphs = (texts: string[]): string =>
  texts
    .map((text) => text.trim())
    .filter(Boolean)
    .join("\n\n");
