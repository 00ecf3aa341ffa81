/** A vector's direction in a byte a dimension. Only cosines are taken, so the scale need not be kept. */
export function quantize(vector: Float32Array): Uint8Array {
  let largest = 0;
  for (const value of vector) largest = Math.max(largest, Math.abs(value));
  const bytes = new Int8Array(vector.length);
  for (let i = 0; i < vector.length; i++) bytes[i] = Math.round((vector[i]! / (largest || 1)) * 127);
  return new Uint8Array(bytes.buffer);
}

export const signed = (stored: Uint8Array): Int8Array =>
  new Int8Array(stored.buffer, stored.byteOffset, stored.length);

export function unit(vector: Float32Array): Float32Array {
  const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0)) || 1;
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
