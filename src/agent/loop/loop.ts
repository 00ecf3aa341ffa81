import { estimateTokens } from "../../base/text/tokens.js";
import type { ChatMessage } from "../../inference/chat/chat-model.js";
import { rejectedTools } from "../../inference/chat/faults.js";
import type { BudgetStep } from "../../traces/trace.js";
import { Budget, clipped, tokensOf } from "./budget.js";
import { callModel, type ModelCall, type ModelRun } from "./model-call.js";
import { type Exchange, protocolFor } from "./protocol.js";
import { type Tool, Toolbox } from "./tool.js";

/** The messages between the system prompt and the first tool call, and what had no room in them. */
export interface Opening {
  messages: ChatMessage[];
  leftOut: BudgetStep["leftOut"];
}

export interface Task {
  system: string;
  tools: Tool[];
  /** Must give the same for the same room, and end with the user's message. */
  opening: (roomTokens: number) => Opening;
  think: boolean;
  /** Gets the whole answer so far, each time it changes. */
  onAnswer?: (answer: string) => void;
}

export interface LoopResult {
  answer: string;
  /** Why the model was made to answer from what it had, or why its answer was cut short. */
  limit?: string;
}

/** The share of the prompt's room that is kept for tools' results. */
const RESERVED = 0.25;
const LEAST_OBSERVATION_TOKENS = 80;
const NOTE_TOKENS = 40;
const MOST_CALLS_A_STEP = 4;

const ASK_FOR_THOUGHT = 'First write "Thought:" and your reasoning. Then write "Answer:" and the answer.';
const ASK_FOR_ANSWER = "Now answer from what you have, without tools.";
const ASK_FOR_CALL = 'Write your tool call again as JSON: {"name":…,"arguments":{…}}';

/** Lets a model call tools until it answers. At any limit it is made to answer from what it has. */
export const runLoop = (run: ModelRun, task: Task): Promise<LoopResult> => new Loop(run, task).finish();

class Loop {
  private readonly toolbox: Toolbox;
  private readonly budget: Budget;
  private readonly exchanges: Exchange[] = [];
  private native: boolean;
  private leftOut = "[]";

  constructor(
    private readonly run: ModelRun,
    private readonly task: Task,
  ) {
    this.toolbox = new Toolbox(task.tools);
    this.budget = new Budget(run.model.info, task.think);
    this.native = run.model.info.tools;
  }

  async finish(): Promise<LoopResult> {
    const { think, onAnswer: onProse } = this.task;
    const { settings, recorder, model } = this.run;
    let limit: string | undefined;
    for (let step = 1; step < settings.maxSteps && !limit; step++) {
      const note = think && !model.info.thinking ? ASK_FOR_THOUGHT : "";
      const output = await this.call({ purpose: "answer", think, onProse }, note, true);
      if (output.prose)
        return {
          answer: output.prose,
          ...(output.end === "length" && { limit: "The reply reached its length." }),
        };
      const { calls } = output.broken
        ? await this.call({ purpose: "choose-tool", schema: this.toolbox.callSchema }, ASK_FOR_CALL, false)
        : output;
      limit = calls.length ? await this.runCalls(calls) : "The model gave neither an answer nor a call.";
    }
    limit ??= "The step limit was reached.";
    recorder.decide("answer-now", limit);
    const { prose } = await this.call({ purpose: "answer", onProse }, ASK_FOR_ANSWER, false);
    return { answer: prose, limit };
  }

  /** Returns why the loop must end, if it must. */
  private async runCalls(calls: Exchange["call"][]): Promise<string | undefined> {
    const keyOf = ({ name, arguments: given }: Exchange["call"]) => JSON.stringify([name, given]);
    let limit: string | undefined = "The model repeated a call.";
    for (const written of calls.slice(0, MOST_CALLS_A_STEP)) {
      const call = this.toolbox.normalised({ ...written, id: written.id ?? `call_${this.exchanges.length}` });
      if (this.exchanges.some((earlier) => keyOf(earlier.call) === keyOf(call))) continue;
      const room = this.prompt(true).room - tokensOf(this.protocol.messagesOf({ call, observation: "" }));
      if (room < LEAST_OBSERVATION_TOKENS) return "The token budget was spent.";
      const { text, nothingNew } = await this.toolbox.run(this.run, call, room);
      this.exchanges.push({ call, observation: text });
      limit = limit && nothingNew ? "The call brought nothing new." : undefined;
    }
    return limit;
  }

  private async call(
    call: Omit<ModelCall, "messages" | "maxTokens">,
    note: string,
    offerTools: boolean,
  ): ReturnType<typeof callModel> {
    const { run, budget } = this;
    run.emit({ type: "working", on: call.purpose });
    try {
      return await budget.within(() => {
        const { request, leftOut, room } = this.prompt(offerTools, note);
        budget.unused = room;
        if (JSON.stringify(leftOut) !== this.leftOut)
          run.recorder.add({ kind: "budget", contextTokens: run.model.info.contextTokens, leftOut });
        this.leftOut = JSON.stringify(leftOut);
        return callModel(run, {
          ...call,
          ...request,
          maxTokens: budget.reply,
          toolNames: this.toolbox.names,
        });
      });
    } catch (error) {
      if (!this.native || !rejectedTools(error)) throw error;
      this.native = false;
      return this.call(call, note, offerTools);
    }
  }

  private get protocol() {
    return protocolFor(this.native);
  }

  /** The next request within the budget, and the room that it leaves. */
  private prompt(offerTools: boolean, note = "") {
    const offer = this.protocol.offer(this.task.system, this.toolbox);
    let room = this.budget.prompt - NOTE_TOKENS - tokensOf(offer.messages);
    room -= estimateTokens(JSON.stringify(offer.tools ?? []));

    const opening = this.task.opening(this.task.tools.length ? room * (1 - RESERVED) : room);
    const messages = [...offer.messages, ...opening.messages];
    const leftOut = [...opening.leftOut];
    room -= tokensOf(opening.messages);
    for (const { call, observation } of this.exchanges) {
      room -= tokensOf(this.protocol.messagesOf({ call, observation: "" }));
      const kept = clipped(observation, room);
      if (kept !== observation)
        leftOut.push({
          what: "observation",
          label: call.name,
          tokens: estimateTokens(observation) - estimateTokens(kept),
        });
      messages.push(...this.protocol.messagesOf({ call, observation: kept }));
      room -= estimateTokens(kept);
    }
    if (note) {
      // Some templates refuse two messages in a row from the user.
      const last = messages.at(-1)!.role === "user" ? `${messages.pop()!.content}\n\n` : "";
      messages.push({ role: "user", content: last + note });
    }
    return { request: { ...offer, messages, tools: offerTools ? offer.tools : undefined }, leftOut, room };
  }
}
