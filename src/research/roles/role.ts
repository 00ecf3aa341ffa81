import * as z from "zod";
import { type Numbered, plain, shown } from "../../agent/evidence.js";
import { Budget, clipped, fitting, tokensOf } from "../../agent/loop/budget.js";
import { callModel, type ModelRun, type Run } from "../../agent/loop/model-call.js";
import { looseJson } from "../../agent/loop/text-calls.js";
import type { ChatMessage, ChatModel } from "../../inference/chat/chat-model.js";
import type { Purpose } from "../../traces/trace.js";

/** Every role can do without a model. */
export type Work = Run & { model?: ChatModel };

export interface Request {
  purpose: Purpose;
  /** They come first, so that the server reads them once for all the roles of a section. */
  passages?: Numbered[];
  instruction: string;
  /** What has been said since the instruction. */
  exchange?: ChatMessage[];
  maxTokens: number;
  schema?: Record<string, unknown>;
}

/** Without one, a model's template supplies its own. */
const SYSTEM: ChatMessage = { role: "system", content: "You research the user's documents." };

/** One role's turn, in a context of its own. The last passages give way if they do not fit. */
export function consult(run: ModelRun, request: Request): ReturnType<typeof callModel> {
  const { passages = [], instruction, exchange = [], ...call } = request;
  const budget = new Budget(run.model.info);
  const messagesWith = (evidence: string): ChatMessage[] => [
    SYSTEM,
    { role: "user", content: `${evidence}\n\n${plain(instruction)}`.trim() },
    ...exchange,
  ];
  run.emit({ type: "working", on: call.purpose });
  return budget.within(() => {
    const room = budget.prompt - tokensOf(messagesWith(""));
    const kept = fitting(passages, shown, room);
    const messages = messagesWith(clipped(kept.map(shown).join("\n\n"), room));
    budget.unused = Math.max(0, budget.prompt - tokensOf(messages));
    return callModel(run, { ...call, messages, maxTokens: Math.min(call.maxTokens, budget.reply) });
  });
}

/** A turn whose reply must follow a schema. Not every server enforces one, so the caller still checks it. */
export async function consultFor(run: ModelRun, reply: z.ZodType, request: Request): Promise<unknown> {
  const { prose } = await consult(run, { ...request, schema: z.toJSONSchema(reply) });
  return looseJson(prose);
}
