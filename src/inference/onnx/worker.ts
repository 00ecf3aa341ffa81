// Runs in a process of its own, on one thread: one of these for each core is faster than one on all cores.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import type { InferenceSession as Session } from "onnxruntime-node";
import { batches } from "../../base/async.js";

// ONNX Runtime reports to Microsoft unless this is set before it loads.
process.env.ORT_DISABLE_TELEMETRY = "1";
const { InferenceSession, Tensor } = await import("onnxruntime-node");

/** No input can keep a call from ending, so the process needs no watchdog, and starts sooner. */
export const alwaysReturns = true;

/** A folder that holds `model.onnx` and `tokenizer.json`. */
export interface InstalledModel {
  folder: string;
  context: number;
}

interface Loaded {
  session: Session;
  /** The text's tokens, without the marks around them. */
  tokenize: (text: string) => number[];
  start: number;
  end: number;
}

const loaded = new Map<string, Promise<Loaded>>();

async function open(folder: string): Promise<Loaded> {
  const tokenizer = new Tokenizer(
    JSON.parse(readFileSync(join(folder, "tokenizer.json"), "utf8")) as object,
    {},
  );
  const [start, end] = tokenizer.encode("").ids as [number, number];
  // From bytes, since ONNX Runtime cannot open a path inside a packaged app.
  const session = await InferenceSession.create(readFileSync(join(folder, "model.onnx")), {
    intraOpNumThreads: 1,
    interOpNumThreads: 1,
    enableMemPattern: false,
  });
  return {
    session,
    tokenize: (text) => tokenizer.encode(text, { add_special_tokens: false }).ids,
    start,
    end,
  };
}

function load({ folder }: InstalledModel): Promise<Loaded> {
  const loading = loaded.get(folder) ?? open(folder);
  loaded.set(folder, loading);
  // A damaged file may yet be downloaded again.
  loading.catch(() => loaded.delete(folder));
  return loading;
}

export const preload = async (installed: InstalledModel): Promise<void> => void (await load(installed));

/** One sequence a call, so that no time goes on padding. */
async function run({ session }: Loaded, first: number[], second: number[] = []): Promise<Float32Array> {
  const ids = [...first, ...second];
  const inputs: Record<string, number[]> = {
    input_ids: ids,
    position_ids: ids.map((_, i) => i),
    token_type_ids: ids.map((_, i) => Number(i >= first.length)),
    attention_mask: ids.map(() => 1),
  };
  const tensor = (name: string) =>
    new Tensor("int64", BigInt64Array.from(inputs[name]!, BigInt), [1, ids.length]);
  const outputs = await session.run(
    Object.fromEntries(session.inputNames.map((name) => [name, tensor(name)])),
  );
  return outputs[session.outputNames[0]!]!.data as Float32Array;
}

/** Vectors of no particular length. A text longer than the context is read in windows, so none of it is lost. */
export async function embed(
  installed: InstalledModel,
  pooling: "mean" | "cls",
  texts: string[],
): Promise<Float32Array[]> {
  const model = await load(installed);
  const vectors: Float32Array[] = [];
  for (const text of texts) {
    const tokens = model.tokenize(text);
    let sum: Float32Array | undefined;
    for (const window of tokens.length ? batches(tokens, installed.context - 2) : [[]]) {
      const states = await run(model, [model.start, ...window, model.end]);
      const width = states.length / (window.length + 2);
      sum ??= new Float32Array(width);
      for (let token = 0; token < (pooling === "cls" ? width : states.length); token += width)
        for (let i = 0; i < width; i++) sum[i]! += states[token + i]!;
    }
    vectors.push(sum!);
  }
  return vectors;
}

/** A cross-encoder's logit for each text: above zero, it probably answers the query. */
export async function rerank(installed: InstalledModel, query: string, texts: string[]): Promise<number[]> {
  const model = await load(installed);
  const question = [model.start, ...model.tokenize(query).slice(0, installed.context / 4), model.end];
  const logits: number[] = [];
  for (const text of texts) {
    const passage = model.tokenize(text).slice(0, installed.context - question.length - 1);
    logits.push((await run(model, question, [...passage, model.end]))[0]!);
  }
  return logits;
}

export async function convert(folder: string): Promise<void> {
  const { convertBert } = await import("./convert-bert.js");
  writeFileSync(join(folder, "model.onnx"), convertBert(folder), { flush: true });
}
