import onnxProto, { type onnx as Proto } from "onnx-proto";

const { onnx } = onnxProto;
const { FLOAT, INT8, INT32, INT64 } = onnx.TensorProto.DataType;
const { AttributeType } = onnx.AttributeProto;
const FUSED = "com.microsoft";

export const FLOAT_TYPE = FLOAT;

/** Builds an ONNX model. Each method returns the name of the value that it adds. */
export class Graph {
  private readonly graph = {
    name: "model",
    input: [] as Proto.IValueInfoProto[],
    node: [] as Proto.INodeProto[],
    initializer: [] as Proto.ITensorProto[],
  };

  /** One sequence of whole numbers, of any length. */
  input(name: string): string {
    const shape = { dim: [{ dimValue: 1 }, { dimParam: "tokens" }] };
    this.graph.input.push({ name, type: { tensorType: { elemType: INT64, shape } } });
    return name;
  }

  constant(data: Float32Array | Int8Array | Int32Array, dims = [data.length]): string {
    const name = `constant${this.graph.initializer.length}`;
    const dataType = data instanceof Float32Array ? FLOAT : data instanceof Int8Array ? INT8 : INT32;
    const rawData = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    this.graph.initializer.push({ name, dims, dataType, rawData });
    return name;
  }

  /** `operator` is a standard one, or one of ONNX Runtime's fused ones written as `fused.Gelu`. */
  apply(operator: string, input: string[], attributes: Record<string, number> = {}): string {
    const output = `value${this.graph.node.length}`;
    this.graph.node.push({
      opType: operator.replace("fused.", ""),
      domain: operator.startsWith("fused.") ? FUSED : "",
      input,
      output: [output],
      attribute: Object.entries(attributes).map(([name, value]) =>
        Number.isInteger(value)
          ? { name, type: AttributeType.INT, i: value }
          : { name, type: AttributeType.FLOAT, f: value },
      ),
    });
    return output;
  }

  encode(output: string): Uint8Array {
    return onnx.ModelProto.encode({
      irVersion: 8,
      opsetImport: [{ version: 17 }, { domain: FUSED, version: 1 }],
      graph: { ...this.graph, output: [{ name: output, type: { tensorType: { elemType: FLOAT } } }] },
    }).finish();
  }
}
