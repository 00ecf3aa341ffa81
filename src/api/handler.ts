import type { z } from "zod";
import type { Core } from "./core.js";

/** One thing that a front end can ask of the core. Its result is plain data, so that it can cross any transport. */
export interface Handler<Schema extends z.ZodType = z.ZodType, Result = unknown> {
  input: Schema;
  run(input: z.output<Schema>, core: Core): Result | Promise<Result>;
}

export const handler = <Schema extends z.ZodType, Result>(
  input: Schema,
  run: Handler<Schema, Result>["run"],
): Handler<Schema, Result> => ({ input, run });
