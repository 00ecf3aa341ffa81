import { readFileSync } from "node:fs";
import { join } from "node:path";
import { FLOAT_TYPE, Graph } from "./graph.js";
import { openSafetensors, type Weights } from "./safetensors.js";

interface BertConfig {
  model_type: string;
  hidden_act: string;
  layer_norm_eps: number;
  num_attention_heads: number;
  num_hidden_layers: number;
}

/** Multiplied weights keep to 7 bits: at 8, processors without VNNI saturate. */
const MULTIPLIED_MAX = 63;
const LOOKED_UP_MAX = 127;

/**
 * Turns a BERT in safetensors into an int8 ONNX model for one unpadded sequence. Its output is a state
 * for each token or, where the model has a classifier, the logit.
 */
export function convertBert(folder: string): Uint8Array {
  const config = JSON.parse(readFileSync(join(folder, "config.json"), "utf8")) as BertConfig;
  if (config.model_type !== "bert" || config.hidden_act !== "gelu")
    throw new Error("only plain BERT can be converted");
  const find = openSafetensors(join(folder, "model.safetensors"));
  const graph = new Graph();

  const weights = (name: string) => {
    const found = find(name) ?? find(`bert.${name}`);
    if (!found) throw new Error(`the model has no ${name}`);
    return found;
  };
  const floats = (name: string) => {
    const { data, shape } = weights(name);
    return graph.constant(data, shape);
  };
  const linear = (name: string, input: string) => {
    const { values, scales, rows, columns } = quantizeRows(weights(`${name}.weight`), MULTIPLIED_MAX);
    const matrix = graph.constant(transpose(values, rows, columns), [columns, rows]);
    return graph.apply("fused.DynamicQuantizeMatMul", [
      input,
      matrix,
      graph.constant(scales),
      "",
      floats(`${name}.bias`),
    ]);
  };
  // With Add in place of Sum, ONNX Runtime would fuse these into an operator that is seven times slower.
  const addAndNormalize = (name: string, a: string, b: string) =>
    graph.apply(
      "LayerNormalization",
      [graph.apply("Sum", [a, b]), floats(`${name}.LayerNorm.weight`), floats(`${name}.LayerNorm.bias`)],
      { epsilon: config.layer_norm_eps },
    );
  const lookUp = (table: string, input: string) => {
    const { values, scales, rows, columns } = quantizeRows(
      weights(`embeddings.${table}_embeddings.weight`),
      LOOKED_UP_MAX,
    );
    const ids = graph.input(input);
    const found = graph.apply("Gather", [graph.constant(values, [rows, columns]), ids]);
    const scale = graph.apply("Gather", [graph.constant(scales, [rows, 1]), ids]);
    return graph.apply("Mul", [graph.apply("Cast", [found], { to: FLOAT_TYPE }), scale]);
  };

  const classifies = find("classifier.weight") !== undefined;
  const places = graph.apply("Add", [
    lookUp("position", "position_ids"),
    lookUp("token_type", "token_type_ids"),
  ]);
  let states = addAndNormalize("embeddings", lookUp("word", "input_ids"), places);
  for (let depth = 0; depth < config.num_hidden_layers; depth++) {
    const layer = `encoder.layer.${depth}`;
    // A classifier reads the first token alone, so the last layer need not work out the others.
    const firstOnly = classifies && depth === config.num_hidden_layers - 1;
    const kept = firstOnly
      ? graph.apply("Gather", [states, graph.constant(Int32Array.of(0))], { axis: 1 })
      : states;
    const self = `${layer}.attention.self`;
    const attended = graph.apply(
      "fused.MultiHeadAttention",
      [linear(`${self}.query`, kept), linear(`${self}.key`, states), linear(`${self}.value`, states)],
      { num_heads: config.num_attention_heads },
    );
    const mixed = addAndNormalize(
      `${layer}.attention.output`,
      linear(`${layer}.attention.output.dense`, attended),
      kept,
    );
    const widened = graph.apply("fused.Gelu", [linear(`${layer}.intermediate.dense`, mixed)]);
    states = addAndNormalize(`${layer}.output`, linear(`${layer}.output.dense`, widened), mixed);
  }
  return graph.encode(
    classifies ? linear("classifier", graph.apply("Tanh", [linear("pooler.dense", states)])) : states,
  );
}

function quantizeRows({ data, shape }: Weights, max: number) {
  const [rows, columns] = shape as [number, number];
  const values = new Int8Array(data.length);
  const scales = new Float32Array(rows);
  for (let row = 0; row < rows; row++) {
    const [start, end] = [row * columns, (row + 1) * columns];
    let largest = 0;
    for (let i = start; i < end; i++) largest = Math.max(largest, Math.abs(data[i]!));
    const scale = (scales[row] = largest / max || 1);
    for (let i = start; i < end; i++) values[i] = Math.round(data[i]! / scale);
  }
  return { values, scales, rows, columns };
}

function transpose(values: Int8Array, rows: number, columns: number): Int8Array {
  return values.map((_, i) => values[(i % rows) * columns + Math.floor(i / rows)]!);
}
