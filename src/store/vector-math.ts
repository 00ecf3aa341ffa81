/** A vector's direction in a byte a dimension. Only cosines are taken, so the scale need not be kept. */
export function quantize(vector: Float32Array): Uint8Array {
  const largest = vector.reduce((max, value) => Math.max(max, Math.abs(value)), 0) || 1;
  return new Uint8Array(Int8Array.from(vector, (value) => Math.round((value / largest) * 127)).buffer);
}

export const signed = (stored: Uint8Array): Int8Array =>
  new Int8Array(stored.buffer, stored.byteOffset, stored.length);

export function unit(vector: Float32Array): Float32Array {
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}

/** The cosine between a unit-length query and the stored vector that starts at `offset` in `values`. */
export function cosine(query: Float32Array, values: Int8Array, offset = 0): number {
  let product = 0;
  let square = 0;
  for (let i = 0; i < query.length; i++) {
    const value = values[offset + i]!;
    product += query[i]! * value;
    square = (square + value * value) | 0;
  }
  return square ? product / Math.sqrt(square) : 0;
}
