import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { LecternError, messageOf } from "../base/errors.js";

/** Reads a file that a command was given, or standard input for "-", in any encoding: PowerShell's `>` writes UTF-16. */
export async function readInput<T>(file: string, parse: (text: string) => T, cure = ""): Promise<T> {
  const { decodeText } = await import("../documents/text/decode.js");
  try {
    return parse(await decodeText(await (file === "-" ? buffer(process.stdin) : readFile(file))));
  } catch (error) {
    throw new LecternError("invalid", `${file} cannot be read (${messageOf(error)}). ${cure}`.trim());
  }
}

/** For an option that may be repeated. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
