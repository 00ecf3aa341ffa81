import * as z from "zod";
import { messageOf } from "../../base/errors.js";
import type { ChatRequest } from "../../inference/chat/chat-model.js";
import { rejectedTools } from "../../inference/chat/faults.js";
import type { TraceInput } from "../../traces/trace.js";
import { shareKnown, termsOf } from "../citations/terms.js";
import { Budget, tokensOf } from "../loop/budget.js";
import { callModel, type ModelRun } from "../loop/model-call.js";
import { protocolFor } from "../loop/protocol.js";
import { looseJson } from "../loop/text-calls.js";
import type { Toolbox } from "../loop/tool.js";
import { openingOf, systemFor } from "../prompt.js";
import { leansOnChat } from "./follow-up.js";

const MOST_QUERIES = 3;
const MOST_TOKENS = 120;
const reply = z.object({ queries: z.array(z.string()).min(1).max(MOST_QUERIES) });
const schema = z.toJSONSchema(reply);

const request = (question: string) =>
  `My next question is: "${question}"\nDo not answer it. Rewrite it as a full question that names its subject, in its own language. ` +
  `If it is vague, write up to ${MOST_QUERIES}. Reply as JSON: {"queries":["…"]}`;

export const isRewrite = (request: ChatRequest): boolean => request.schema === schema;

/** The queries to search for a follow-up, if the model gives any that stand for it. */
export async function rewritten(
  run: ModelRun,
  input: TraceInput,
  toolbox: Toolbox,
): Promise<string[] | undefined> {
  const { question, history, summary } = input;
  const { recorder, model } = run;
  run.emit({ type: "working", on: "rewrite" });
  const ask = (nativeCalls: boolean) => {
    // The prompt starts as the answer's will, so that the server reads the chat once for both.
    const { messages: start, tools } = protocolFor(nativeCalls).offer(systemFor(model.info), toolbox);
    const room = new Budget(model.info).prompt / 2 - tokensOf(start);
    const messages = [
      ...start,
      ...openingOf({ history, summary, question: request(question) }, room).messages,
    ];
    return callModel(run, { purpose: "rewrite", messages, tools, schema, maxTokens: MOST_TOKENS });
  };
  try {
    const { prose } = await ask(model.info.tools).catch((error: unknown) => {
      if (model.info.tools && rejectedTools(error)) return ask(false);
      throw error;
    });
    const written = reply.safeParse(looseJson(prose)).data?.queries ?? [];

    // A weak model repeats an old question, or the new one as it stands, or wanders off.
    const asked = termsOf(question);
    const said = new Set(
      termsOf([summary, question, ...history.flatMap((turn) => [turn.question, turn.answer])].join("\n")),
    );
    const earlier = history.map((turn) => termsOf(turn.question).join());
    const queries = written.filter((query) => {
      const terms = termsOf(query);
      if (earlier.includes(terms.join())) return false;
      const addsSubject = terms.some((term) => said.has(term) && !asked.includes(term));
      return shareKnown(asked, new Set(terms)) >= 0.5 && (addsSubject || !leansOnChat(question));
    });
    if (!queries.length) throw new Error("the model's queries do not stand for the question");
    const all = [...new Set(leansOnChat(question) ? queries : [question, ...queries])].slice(0, MOST_QUERIES);
    recorder.add({ kind: "rewrite", queries: all });
    return all;
  } catch (error) {
    run.signal.throwIfAborted();
    recorder.decide("search-own-words", `Rewriting failed: ${messageOf(error)}`);
    return undefined;
  }
}
