import { readFileSync } from "node:fs";

export interface Weights {
  shape: number[];
  data: Float32Array;
}

type Header = Record<string, { dtype: string; shape: number[]; data_offsets: [number, number] } | undefined>;

/** Opens a safetensors file of 32-bit floats, and returns a look-up by tensor name. */
export function openSafetensors(path: string): (name: string) => Weights | undefined {
  const file = readFileSync(path);
  const dataStart = 8 + Number(file.readBigUInt64LE(0));
  const header = JSON.parse(file.toString("utf8", 8, dataStart)) as Header;
  return (name) => {
    const entry = header[name];
    if (!entry) return undefined;
    if (entry.dtype !== "F32") throw new Error(`${name} holds ${entry.dtype}, not F32`);
    const [start, end] = entry.data_offsets.map((offset) => file.byteOffset + dataStart + offset);
    // Copied, because the header's length leaves the data unaligned.
    return { shape: entry.shape, data: new Float32Array(file.buffer.slice(start, end)) };
  };
}
