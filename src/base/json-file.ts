import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import type { z } from "zod";
import { LecternError, messageOf } from "./errors.js";
import { validate } from "./validate.js";

/** The parser's own message quotes the text around a fault, which may be a secret. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const [place = ""] = / at position \d+/.exec(messageOf(error)) ?? [];
    throw new LecternError("invalid", `It is not valid JSON${place}`);
  }
}

/** Undefined if there is no such file. The decoder drops the byte order mark that Notepad writes. */
export const readJsonFile = (path: string): unknown =>
  existsSync(path) ? parseJson(new TextDecoder().decode(readFileSync(path))) : undefined;

/** A reader finds the old file or the new, never part of one. Only its owner can read it. */
export function writeJsonFile(path: string, value: unknown): void {
  const draft = `${path}.${process.pid}`;
  try {
    writeFileSync(draft, JSON.stringify(value, null, 2) + "\n", { flush: true, mode: 0o600 });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Names the file and the cure in whatever `read` throws. */
export function readingFile<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new LecternError("unavailable", `${path} cannot be read (${messageOf(error)}). Mend or delete it.`);
  }
}

/** A small file that the user or another process may change at any time. */
export class JsonFile<Schema extends z.ZodType> {
  constructor(
    private readonly path: string,
    private readonly schema: Schema,
    private readonly empty: z.input<Schema>,
  ) {}

  read(): z.output<Schema> {
    return readingFile(this.path, () =>
      validate(this.schema, readJsonFile(this.path) ?? this.empty, "wrong values"),
    );
  }

  write(value: z.output<Schema>): void {
    writeJsonFile(this.path, value);
  }
}
