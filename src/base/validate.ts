import type { z } from "zod";
import { LecternError } from "./errors.js";

/** Parses what came from outside, or throws an error that names each wrong field. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  subject: string,
): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(
    ({ path, message }) => (path.length ? `${path.join(".")}: ` : "") + message,
  );
  throw new LecternError("invalid", `${subject}: ${faults.join("; ")}`);
}
