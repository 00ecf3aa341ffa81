import * as z from "zod";
import { validate } from "../../base/validate.js";
import { saveAsTest } from "../../evaluation/saved-question.js";
import { traceSchema } from "../../traces/trace-schema.js";
import { handler } from "../handler.js";

const trace = z.object({ traceId: z.string() });

export const traceHandlers = {
  /** Written as JSON, the result is the trace's export. */
  trace: handler(trace, ({ traceId }, { agent }) => agent.traces.get(traceId)),

  /** One that is here already is left as it is. */
  importTrace: handler(z.object({ trace: z.unknown() }), (input, { agent }) => {
    const trace = validate(traceSchema, input.trace, "This is not an exported trace");
    if (!agent.traces.find(trace.id)) agent.traces.save(trace);
    return { traceId: trace.id };
  }),

  /** Reruns a trace from its recorded output or, given a model, live. */
  replay: handler(
    trace.extend({ model: z.string().optional(), runId: z.string().optional() }),
    ({ traceId, model, runId }, { runs, agent, desk }) =>
      runs.track(runId, (signal) => {
        const trace = agent.traces.get(traceId);
        return trace.research
          ? desk.replay(trace, { model, signal })
          : agent.replay(traceId, { model, signal });
      }),
  ),

  /** Adds a trace's question, answer and sources to the labelled set in a folder, making it if need be. */
  saveAsTest: handler(trace.extend({ set: z.string().min(1) }), ({ traceId, set }, { agent }) => ({
    path: saveAsTest(agent.traces.get(traceId), set),
  })),
};
