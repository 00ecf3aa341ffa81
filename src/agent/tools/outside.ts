import * as z from "zod";
import { messageOf } from "../../base/errors.js";
import { estimateTokens } from "../../base/text/tokens.js";
import { stepsOf } from "../../traces/recorder.js";
import type { Trace } from "../../traces/trace.js";
import type { Approver } from "../loop/approval.js";
import type { Run } from "../loop/model-call.js";
import { DECLINED, specOf, type Tool, tool } from "../loop/tool.js";
import { mentionsTerminal, sharedWith } from "./cues.js";
import type { McpServers } from "./mcp/servers.js";
import { terminal } from "./terminal.js";

const MOST_OFFERED = 8;
/** A word of a tool's name counts this much, and one of its description counts 1. */
const NAME_WEIGHT = 2;

export interface Need {
  question: string;
  /** Whether a search found the question's subject. If none did, any tool may have the answer. */
  onTopic: boolean;
  roomTokens: number;
}

/** Where one question's tools from outside come from, and who allows their calls. */
export interface OutsideTools {
  offer(need: Need, run: Run): Promise<{ tools: Tool[]; notices: string[] }>;
  approver?: Approver;
}

export const noOutsideTools: OutsideTools = { offer: () => Promise.resolve({ tools: [], notices: [] }) };

/** Those that the user has set up, as far as they can matter to the question: the likeliest first. */
export const configuredTools = (servers: McpServers, approver?: Approver): OutsideTools => ({
  approver,
  async offer({ question, onTopic, roomTokens }, run) {
    // A fault in the servers' file must not cost the answer.
    const { tools: all, notices } = await servers.tools(run.signal).catch((error: unknown) => {
      run.signal.throwIfAborted();
      return { tools: [], notices: [messageOf(error)] };
    });
    const shared = sharedWith(question);
    const scored = all.map((tool) => {
      const server = tool.reach === "library" ? "" : tool.reach.server?.name;
      return { tool, score: NAME_WEIGHT * shared(`${server} ${tool.name}`) + shared(tool.description) };
    });
    if (run.settings.terminal)
      scored.unshift({ tool: terminal(run), score: mentionsTerminal(question) ? 2 * NAME_WEIGHT : 0 });
    const tools: Tool[] = [];
    let room = roomTokens;
    for (const { tool, score } of scored.sort((a, b) => b.score - a.score)) {
      if (tools.length === MOST_OFFERED || (onTopic && score < NAME_WEIGHT)) break;
      const tokens = estimateTokens(JSON.stringify(specOf(tool)));
      if (tokens > room) continue;
      room -= tokens;
      tools.push(tool);
    }
    return { tools, notices };
  },
});

/** For a replay: the tools that a trace was offered. A call that it has gets the same result, and any other a no. */
export function recordedTools(trace: Trace): OutsideTools {
  const steps = stepsOf(trace, "tool");
  const tools = (trace.outsideTools ?? []).map((spec) =>
    tool({
      ...spec,
      reach: "library",
      input: z.looseObject({}),
      run(input) {
        const step = steps.find(
          ({ name, arguments: given }) =>
            name === spec.name && JSON.stringify(given) === JSON.stringify(input),
        );
        return step ? { text: step.observation, outcome: step.outcome } : DECLINED;
      },
    }),
  );
  return { offer: () => Promise.resolve({ tools, notices: [] }) };
}
