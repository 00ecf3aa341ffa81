import { z } from "zod";
import type { Replay, Trace } from "../../traces/trace.js";
import { handler } from "../handler.js";
import { pending } from "./pending.js";

const trace = z.object({ traceId: z.string() });

export const traceHandlers = {
  /** Written as JSON, the result is the trace's export. */
  trace: handler(trace, pending<Trace>),
  importTrace: handler(z.object({ trace: z.unknown() }), pending<{ traceId: string }>),

  /** Reruns a trace from its recorded output or, given a model, live. */
  replay: handler(
    trace.extend({ model: z.string().optional(), runId: z.string().optional() }),
    pending<Replay>,
  ),

  /** Adds a trace's question, answer and sources to the labelled set in a folder, making it if need be. */
  saveAsTest: handler(trace.extend({ set: z.string().min(1) }), pending<{ path: string }>),
};
