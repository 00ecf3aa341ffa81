import * as z from "zod";
import { scopeSchema } from "../search/scope.js";
import type { Trace } from "./trace.js";

const [text, number, flag] = [z.string(), z.number(), z.boolean()];
const texts = z.array(text);
const call = z.object({ id: text.optional(), name: text, arguments: z.unknown() });
const picture = z.object({ name: text, jpeg: z.base64() });
const passage = z.looseObject({ id: number, path: text, page: number.nullable(), text, score: number });
const candidate = passage.extend({
  stages: z.record(text, z.object({ score: number, rank: number })),
  outcome: text,
  reasons: texts,
});
const step = <Kind extends string>(kind: Kind, shape: z.ZodRawShape) =>
  z.looseObject({ kind: z.literal(kind), at: number, ms: number, ...shape });

/** Checks every field of an imported trace that a replay or an inspector relies on, and keeps the rest. */
export const traceSchema = z.object({
  id: text.regex(/^[\w-]{1,64}$/),
  createdAt: number,
  question: text,
  scope: scopeSchema,
  think: flag,
  history: z.array(z.object({ question: text, answer: text })),
  summary: text,
  focus: text.optional(),
  now: text.optional(),
  pictures: z.array(picture).optional(),
  outsideTools: z
    .array(z.object({ name: text, description: text, parameters: z.record(text, z.unknown()) }))
    .optional(),
  model: z
    .looseObject({ name: text, tools: flag, thinking: flag, vision: flag, contextTokens: number })
    .nullable(),
  steps: z.array(
    z.discriminatedUnion("kind", [
      step("search", {
        query: text,
        by: text,
        share: number.optional(),
        numbers: z.array(number),
        result: z.looseObject({
          passages: z.array(passage),
          candidates: z.array(candidate),
          signals: z.looseObject({ coverage: number }),
          timings: z.record(text, number),
          notices: texts,
          words: texts,
        }),
      }),
      step("model", {
        purpose: text,
        request: z.looseObject({
          messages: z.array(z.looseObject({ role: text, content: text })),
          tools: z.array(z.looseObject({ name: text })).optional(),
        }),
        output: z.object({ text, thinking: text, calls: z.array(call) }),
        thoughts: text,
        error: text.optional(),
      }),
      step("tool", { name: text, observation: text, outcome: text, picture: picture.optional() }),
      step("rewrite", { queries: texts }),
      step("memory", { recalled: texts, kept: texts }),
      step("budget", { leftOut: z.array(z.object({ what: text, label: text, tokens: number })) }),
      step("decision", { decision: text, reason: text }),
    ]),
  ),
  answer: text,
  found: flag,
  cited: z.array(z.object({ path: text, page: number.nullable(), quote: text })),
  files: texts,
  research: z
    .object({
      kind: z.enum(["report", "table"]),
      searches: z.int().min(1).max(10),
      sections: z.array(z.object({ heading: text, question: text, path: text.optional() })),
      order: z.array(z.int().min(0)),
    })
    .refine(
      ({ sections, order }) => order.every((i) => i < sections.length),
      "it names a section that it lacks",
    )
    .optional(),
  ms: number,
}) as unknown as z.ZodType<Trace>;
