import { jsonrepair } from "jsonrepair";
import type { ToolCall } from "../../inference/chat/chat-model.js";

/** Reads JSON as models write it, with stray quotes and commas. Undefined if it is past mending. */
export function looseJson(text: string): unknown {
  try {
    return JSON.parse(jsonrepair(text));
  } catch {
    return undefined;
  }
}

/** The object or list that `text` starts with. Undefined while it is not closed. */
function leadingJson(text: string): string | undefined {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\]|\\.)*"?|[{}[\]]/gs)) {
    if (token === "{" || token === "[") depth++;
    else if (token[0] !== '"' && --depth === 0) return text.slice(0, index + 1);
  }
  return undefined;
}

const FENCE = "(?:```\\w*\\s*)?";
/** Where a call may start. `name(…)` and bare JSON count at the start of a line, and JSON anywhere if it opens with a name. */
const OPENING = new RegExp(
  `(?<tag><tool_call>|\\[tool_call\\]|\\[TOOL_CALLS\\]|<\\|python_tag\\|>)\\s*${FENCE}` +
    `|(?<label>(?:^|(?<=[.。] ))[ \\t*]*Action\\**:|TOOL_CALL:)[ \\t*]*` +
    `|^[ \\t]*${FENCE}(?=[a-z]+(?:_[a-z]+)+\\()` +
    `|^[ \\t]*${FENCE}(?=\\[?\\s*\\{)|(?=\\{\\s*"name")`,
  "gm",
);
const ARGUMENTS_LABEL = /^[\s`"*]*(?:Action Input|ARGS)\**:[ \t*]*/;

interface Reading {
  calls: ToolCall[];
  length: number;
}

/** The name of the "tool" that some models write their answer as. */
export const FINAL_ANSWER = /^final[ _]?answer$/i;

function callsIn(value: unknown, isCall: (name: string, hasArguments: boolean) => boolean): ToolCall[] {
  return [value].flat().flatMap((item) => {
    if (typeof item !== "object" || !item) return [];
    const fields = item as Record<string, unknown>;
    if (typeof fields.function === "object") return callsIn(fields.function, isCall);
    const name = fields.name ?? fields.tool ?? fields.action ?? fields.Action;
    const given = fields.arguments ?? fields.parameters ?? fields.args ?? fields.action_input;
    if (typeof name !== "string") return [];
    if (FINAL_ANSWER.test(name))
      return {
        name,
        arguments: given ?? fields.answer ?? Object.values(fields).findLast((field) => field !== name),
      };
    return isCall(name, "arguments" in fields) ? { name, arguments: given ?? {} } : [];
  });
}

/** `name`, then its arguments after a label or in brackets. */
function readLabelled(text: string, tools: string[]): Reading | undefined {
  const [head = "", name = ""] = /^[`"]?([\w.-]+)/.exec(text) ?? [];
  const label = ARGUMENTS_LABEL.exec(text.slice(head.length))?.[0];
  if (!name || (!label && !tools.includes(name))) return undefined;
  const start = head.length + (label?.length ?? 0);
  const lead = new RegExp(`^[\\s(\`]*?${FENCE}(?=\\{)`).exec(text.slice(start))?.[0];
  const rest = text.slice(start + (lead?.length ?? 0));
  const written = lead === undefined ? rest.split("\n", 1)[0]! : (leadingJson(rest) ?? rest);
  const bare = written.trim().replace(/^[([]\s*(.*)[)\]]$/, "$1");
  const given = /^\w+\s*=/.test(bare) ? `{${bare.replace(/(^|,)\s*(\w+)\s*=/g, '$1"$2":')}}` : bare;
  return { calls: [{ name, arguments: given }], length: text.length - rest.length + written.length };
}

export interface WrittenCalls {
  /** The text before the first call, or before what may yet become one. */
  prose: string;
  calls: ToolCall[];
  /** A call was begun, and cannot be read. */
  broken: boolean;
}

/** Finds the calls that a model wrote into its text. Until the text is `final`, it only holds them back. */
export function writtenCalls(text: string, tools: string[], final: boolean): WrittenCalls {
  const found: WrittenCalls = { prose: text, calls: [], broken: false };
  let position = 0;
  for (const { 0: opening, index, groups } of text.matchAll(OPENING)) {
    if (index < position) continue;
    // What follows an observation that the model made up rests on nothing.
    if (found.calls.length && /^Observation:/m.test(text.slice(position, index))) break;
    const rest = text.slice(index + opening.length);
    // "Action: call the plumber" is a line from someone's minutes; a model that means a tool says so.
    const meant = Boolean(groups!.tag) || groups!.label === "TOOL_CALL:";
    let reading: Reading | undefined;
    let unfinished: boolean;
    if (/^\[?\s*\{/.test(rest)) {
      const json = leadingJson(rest);
      const isCall = (name: string, hasArguments: boolean) =>
        meant || tools.includes(name) || (hasArguments && index === 0);
      unfinished = !json;
      if (json || final)
        reading = { calls: callsIn(looseJson(json ?? rest), isCall), length: (json ?? rest).length };
    } else {
      reading = readLabelled(rest, tools);
      unfinished = !/\n\s*\S.{14}/.test(rest);
    }
    const isCall = Boolean(reading?.calls.length);
    if (isCall || meant || (unfinished && !final)) found.prose = found.prose.slice(0, index);
    if (isCall) found.calls.push(...reading!.calls);
    else if (meant) found.broken = true;
    position = index + opening.length + (isCall ? reading!.length : 0);
  }
  return { ...found, broken: found.broken && !found.calls.length };
}
