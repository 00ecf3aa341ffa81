import { estimateTokens } from "../../base/text/tokens.js";
import type { ChatMessage, Picture } from "../../inference/chat/chat-model.js";
import { rejectedPictures, rejectedTools } from "../../inference/chat/faults.js";
import type { BudgetStep } from "../../traces/trace.js";
import type { Approver } from "./approval.js";
import { Budget, clipped, tokensOf } from "./budget.js";
import { callModel, type ModelCall, type ModelRun } from "./model-call.js";
import { paragraphs } from "./output.js";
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
  /** Those that only this question has, beside `tools`. */
  extraTools?: Tool[];
  /** One of the tools, which the model is made to call before it may answer. */
  firstCall?: Tool;
  /** They follow the user's message. */
  notes?: string[];
  pictures?: Picture[];
  /** Without one, a call that reaches outside the library is not made. */
  approver?: Approver;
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
/** About what a vision model makes of a page. */
const PICTURE_TOKENS = 1000;
const FORCED_ATTEMPTS = 2;
const MOST_CALLS_A_STEP = 4;

const ASK_FOR_THOUGHT = 'First write "Thought:" and your reasoning. Then write "Answer:" and the answer.';
const ASK_FOR_ANSWER = "Now answer from what you have, without tools.";
const ASK_FOR_CALL = 'Write your tool call again as JSON: {"name":…,"arguments":{…}}';

/** Lets a model call tools until it answers. At any limit it is made to answer from what it has. */
export const runLoop = (run: ModelRun, task: Task): Promise<LoopResult> => new Loop(run, task).finish();

class Loop {
  private readonly toolbox: Toolbox;
  private readonly budget: Budget;
  private readonly exchanges: (Exchange & { failed: boolean })[] = [];
  private native: boolean;
  private leftOut = "[]";

  constructor(
    private readonly run: ModelRun,
    private readonly task: Task,
  ) {
    this.toolbox = new Toolbox([...task.tools, ...(task.extraTools ?? [])], task.approver);
    this.budget = new Budget(run.model.info, task.think);
    this.native = run.model.info.tools;
  }

  async finish(): Promise<LoopResult> {
    const { think, onAnswer: onProse } = this.task;
    const { settings, recorder, model } = this.run;
    let limit: string | undefined;
    for (let step = 1 + (await this.forceFirstCall()); step < settings.maxSteps && !limit; step++) {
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

  /** A call that fails may be mended once. Returns the number of model calls that it took. */
  private async forceFirstCall(): Promise<number> {
    const { firstCall } = this.task;
    const most = Math.min(FORCED_ATTEMPTS, this.run.settings.maxSteps - 1);
    let attempts = 0;
    while (firstCall && attempts < most && this.exchanges.every(({ failed }) => failed)) {
      const schema = new Toolbox([firstCall]).callSchema;
      const note = `${attempts++ ? "Mend the error, and call" : "Call"} ${firstCall.name}, as JSON.`;
      await this.runCalls((await this.call({ purpose: "choose-tool", schema }, note, false)).calls);
    }
    return attempts;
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
      const { text, picture, nothingNew, outcome = "ok" } = await this.toolbox.run(this.run, call, room);
      this.exchanges.push({ call, observation: text, picture, failed: outcome !== "ok" });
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
      const looks = this.exchanges.filter(({ picture }) => picture);
      if (looks.length && rejectedPictures(error))
        for (const look of looks)
          Object.assign(look, { picture: undefined, observation: "Error: You cannot see pictures." });
      else if (this.native && rejectedTools(error)) this.native = false;
      else throw error;
      return this.call(call, note, offerTools);
    }
  }

  private get protocol() {
    return protocolFor(this.native);
  }

  /** The next request within the budget, and the room that it leaves. */
  private prompt(offerTools: boolean, note = "") {
    const { system, tools, extraTools = [], notes = [], pictures = [] } = this.task;
    const offer = this.protocol.offer(system, new Toolbox(tools));
    const extension = this.protocol.extend(new Toolbox(extraTools));
    if (extension.tools.length) offer.tools = [...(offer.tools ?? []), ...extension.tools];
    const postscript = paragraphs([extension.note, ...notes]);
    let room = this.budget.prompt - NOTE_TOKENS - tokensOf(offer.messages) - estimateTokens(postscript);
    room -= estimateTokens(JSON.stringify(offer.tools ?? []));
    // The server has the last word on what fits, so pictures never take all of the room.
    room -= Math.min(PICTURE_TOKENS * pictures.length, room / 2);

    const opening = this.task.opening(this.toolbox.names.length ? room * (1 - RESERVED) : room);
    const messages = [...offer.messages, ...opening.messages];
    const asked = messages.pop()!;
    messages.push({
      ...asked,
      content: postscript ? `${asked.content}\n\n${postscript}` : asked.content,
      ...(pictures.length > 0 && { pictures }),
    });
    const leftOut = [...opening.leftOut];
    room -= tokensOf(opening.messages);
    for (const { call, observation, picture } of this.exchanges) {
      room -= tokensOf(this.protocol.messagesOf({ call, observation: "" }));
      const kept = clipped(observation, room);
      if (kept !== observation)
        leftOut.push({
          what: "observation",
          label: call.name,
          tokens: estimateTokens(observation) - estimateTokens(kept),
        });
      messages.push(...this.protocol.messagesOf({ call, observation: kept, picture }));
      room -= estimateTokens(kept) + (picture ? PICTURE_TOKENS : 0);
    }
    if (note) {
      // Some templates refuse two messages in a row from the user.
      const last = messages.at(-1)!.role === "user" ? messages.pop() : undefined;
      messages.push({ ...last, role: "user", content: last ? `${last.content}\n\n${note}` : note });
    }
    return { request: { ...offer, messages, tools: offerTools ? offer.tools : undefined }, leftOut, room };
  }
}
