import { estimateTokens } from "../../base/text/tokens.js";
import { type ChatMessage, isTiny, type ModelInfo } from "../../inference/chat/chat-model.js";
import { overflowedContext } from "../../inference/chat/faults.js";

const TEMPLATE_TOKENS = 6;
/** A model's own tokenizer makes more of most text than the estimate does. */
const MARGIN = 0.8;
const MOST_REPLY_TOKENS = { usual: 2048, tiny: 400 };
const SHRINK = 0.7;
const MOST_SHRINKS = 6;

export const tokensOf = (messages: ChatMessage[]): number =>
  messages.reduce(
    (sum, { content, calls }) =>
      sum + TEMPLATE_TOKENS + estimateTokens(calls ? content + JSON.stringify(calls) : content),
    0,
  );

/** The start of a text, within about this many tokens. */
export function clipped(text: string, tokens: number): string {
  let kept = text;
  for (let size = estimateTokens(kept); size > tokens && kept; size = estimateTokens(kept))
    kept = kept.slice(0, Math.max(0, Math.floor((kept.length * (tokens - 1)) / size)));
  return kept === text ? text : `${kept.replace(/[\ud800-\udbff]$/, "")}…`;
}

/** How a model's context is shared between the prompt and the reply, in estimated tokens. */
export class Budget {
  readonly reply: number;
  prompt: number;
  /** What the last prompt left of its room. */
  unused = 0;
  private shrinks = 0;

  constructor(model: ModelInfo, think = false) {
    const { contextTokens, thinking } = model;
    const most = MOST_REPLY_TOKENS[isTiny(model) ? "tiny" : "usual"];
    this.reply = Math.floor(think && thinking ? contextTokens / 2 : Math.min(most, contextTokens / 4));
    this.prompt = Math.floor((contextTokens - this.reply) * MARGIN);
  }

  /** Only the server can count exactly. While it finds the prompt too long, `attempt` is run with less room. */
  async within<T>(attempt: () => Promise<T>): Promise<T> {
    for (;;)
      try {
        return await attempt();
      } catch (error) {
        if (!overflowedContext(error) || this.shrinks++ >= MOST_SHRINKS) throw error;
        this.prompt = Math.floor((this.prompt - this.unused) * SHRINK);
      }
  }
}

/** The first of `items` that fit, and always one. */
export function fitting<T>(items: T[], textOf: (item: T) => string, roomTokens: number): T[] {
  let room = roomTokens;
  const over = items.findIndex((item) => (room -= estimateTokens(textOf(item)) + 12) < 0);
  return over < 0 ? items : items.slice(0, over || 1);
}
