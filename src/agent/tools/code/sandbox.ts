// Runs in a process of its own, which the core ends if the code takes too long. QuickJS has no files and no network.
import { readFile } from "node:fs/promises";
import variant from "@jitl/quickjs-wasmfile-release-sync";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
} from "quickjs-emscripten-core";
import { onDisk } from "../../../base/paths.js";
import { fold } from "../../../base/text/words.js";
import type { Records } from "../../../documents/sheets/records.js";
import { PRELUDE } from "./prelude.js";

// Node's types lack it.
declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => never };

const MEMORY_MEGABYTES = 512;
const PAGES_A_MEGABYTE = 16;
const STACK_BYTES = 256 * 1024;
const LONGEST_VARIABLE = 50;
const MOST_OUTPUT = 8000;
/** QuickJS's flag for a script that may use `await`. Its value is a promise of `{value}`. */
const ASYNC_SCRIPT = 1 << 7;

/** What the code asked for, as JSON: `{search}` or `{file, sheet}`. */
export type Request = string;

export type Outcome = { output: string; error?: string } | { wants: Request };

export interface Loaded extends Omit<Records, "rows"> {
  count: number;
  /** The names of the file's other tables. */
  others: string[];
  /** Those of them that have its columns, and so may be parts of one list. */
  alike: string[];
}

const replies = new Map<Request, string>();
const files = new Map<string, Records[]>();

/** Shows that the process has started, which is not counted against the code's time. */
export const ready = (): true => true;

export const supply = (request: Request, reply: unknown): void =>
  void replies.set(request, JSON.stringify(reply));

/** Answers a request with a table. Its rows never cross to the core. */
export async function supplyTable(request: Request, path: string, sheet: string): Promise<Loaded> {
  const { readRecords } = await import("../../../documents/sheets/records.js");
  if (!files.has(path)) files.set(path, await readRecords(await readFile(onDisk(path))));
  const tables = files.get(path)!;
  const namesOf = (some: Records[]) => some.map(({ name }) => name);
  const isUnnamed = !sheet || (tables.length === 1 && !tables[0]!.sheet);
  const table = isUnnamed ? tables[0] : tables.find(({ name }) => fold(name) === fold(sheet));
  if (!table) throw new Error(`It has no such table. Its tables are ${JSON.stringify(namesOf(tables))}.`);
  const { rows, ...about } = table;
  supply(request, { columns: about.columns, rows });
  const others = tables.filter((other) => other !== table);
  const alike = others.filter(({ columns }) => columns.join() === table.columns.join());
  return { ...about, count: rows.length, others: namesOf(others), alike: namesOf(alike) };
}

/** Whether its last statement is an expression. A loop has a value too, which is only its last step's. */
function endsInValue(context: QuickJSContext, code: string): boolean {
  const compiles = (body: string) => !context.evalCode(`async () => ${body}`).error;
  const starts = [0, ...[...code.matchAll(/[;}\n]/g)].map(({ index }) => index + 1)];
  return starts.some(
    (at) =>
      compiles(`(${code.slice(at).replace(/;\s*(\/\/.*\s*)*$/, "")}\n)`) &&
      compiles(`{${code.slice(0, at)}\n}`),
  );
}

/** For code that gives nothing: an expression for its variables, less any table or function. */
function variablesOf(code: string): string {
  const names = [...code.matchAll(/\b(?:const|let|var)\s+([\p{L}_$][\p{L}\d_$]*)/gu)].map(([, name]) => name);
  return `((all) => all.length > 1 ? Object.fromEntries(all) : all[0]?.[1])(
    [${[...new Set(names)].map((name) => `["${name}", typeof ${name} === "undefined" ? undefined : ${name}]`).join()}]
      .filter(([, value]) => value !== undefined && typeof value !== "function" && !(value?.length > ${LONGEST_VARIABLE})))`;
}

/** The code's value is that of its last expression, or what it returns. */
function evaluate(context: QuickJSContext, code: string): QuickJSHandle {
  const isValued = endsInValue(context, code);
  let started = context.evalCode(code, "code.js", ASYNC_SCRIPT);
  const returns = started.error !== undefined && /\breturn\b/.test(code);
  if (returns) started = context.evalCode(`(async () => {${code}\n})()`, "code.js", ASYNC_SCRIPT);
  const settled = (promise: QuickJSHandle) => {
    context.runtime.executePendingJobs();
    const state = context.getPromiseState(promise);
    if (state.type === "pending") throw new Error("It waits for something that never comes.");
    return context.unwrapResult(state.type === "rejected" ? { error: state.error } : { value: state.value });
  };
  const value = settled(context.getProp(settled(context.unwrapResult(started)), "value"));
  return returns || isValued ? value : context.undefined;
}

/**
 * Code that asks for something not yet supplied is broken off, to be run afresh once it has been. It can change
 * nothing, so that is safe, and to the model `table` and `search` are plain functions that need no `await`.
 */
export async function run(code: string): Promise<Outcome> {
  // QuickJS's own count of memory misses much in WebAssembly, so the limit is that of the whole instance.
  const wasmMemory = new WebAssembly.Memory({
    initial: 16 * PAGES_A_MEGABYTE,
    maximum: MEMORY_MEGABYTES * PAGES_A_MEGABYTE,
  });
  const context = (await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }))).newContext();
  let wants: Request | undefined;
  let output = "";
  context.runtime.setMaxStackSize(STACK_BYTES);
  context.runtime.setInterruptHandler(() => wants !== undefined || output.length > MOST_OUTPUT);
  const ask = context.newFunction("ask", (handle) => {
    const request = context.getString(handle);
    if (replies.has(request)) return context.newString(replies.get(request)!);
    wants ??= request;
    throw new Error("It has not been read yet.");
  });
  const write = context.newFunction("write", (text) => {
    if (output.length <= MOST_OUTPUT) output += `${context.getString(text)}\n`;
  });
  const call = (target: QuickJSHandle, ...values: QuickJSHandle[]) =>
    context.unwrapResult(context.callFunction(target, context.undefined, ...values));

  let error: string | undefined;
  try {
    const show = call(context.unwrapResult(context.evalCode(PRELUDE)), ask, write);
    call(show, evaluate(context, code));
    if (!output) call(show, context.unwrapResult(context.evalCode(variablesOf(code))));
  } catch (thrown) {
    const { name, message } = thrown as Error;
    // With no memory left, QuickJS cannot even make its error.
    error = /out of memory|^(null)?$/.test(message)
      ? `It needs more than ${MEMORY_MEGABYTES} MB of memory.`
      : `${/^(QuickJSUnwrap)?Error$/.test(name) ? "" : `${name}: `}${message.slice(0, MOST_OUTPUT)}`;
  }
  if (wants) return { wants };
  if (output.length <= MOST_OUTPUT) return { output: output.trimEnd(), error };
  const kept = output.slice(0, MOST_OUTPUT).replace(/\n.*$/, "").toWellFormed();
  return { output: `${kept}\n… The rest is cut off. Compute the answer itself, and print only that.` };
}
