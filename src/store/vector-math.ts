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
  let square = 0;
  for (let i = 0; i < vector.length; i++) square += vector[i]! * vector[i]!;
  const [length, scaled] = [Math.sqrt(square) || 1, new Float32Array(vector.length)];
  for (let i = 0; i < vector.length; i++) scaled[i] = vector[i]! / length;
  return scaled;
}

/** Of a query and the stored vector that starts at `offset` in `values`. Four sums keep the processor busy. */
export function dot(query: Float32Array, values: Int8Array, offset: number): number {
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  let i = 0;
  for (; i + 3 < query.length; i += 4) {
    a += query[i]! * values[offset + i]!;
    b += query[i + 1]! * values[offset + i + 1]!;
    c += query[i + 2]! * values[offset + i + 2]!;
    d += query[i + 3]! * values[offset + i + 3]!;
  }
  for (; i < query.length; i++) a += query[i]! * values[offset + i]!;
  return a + b + c + d;
}

/** Never 0, so that it can divide. */
export function lengthOf(values: Int8Array, offset: number, width: number): number {
  let square = 0;
  for (let i = offset; i < offset + width; i++) square = (square + values[i]! * values[i]!) | 0;
  return Math.sqrt(square) || 1;
}

/** Reads no more of the vector than it takes to tell. */
export function reachesLength(values: Int8Array, offset: number, width: number, length: number): boolean {
  let lacking = length > 0 ? length * length : 0;
  for (let i = offset; i < offset + width && lacking > 0; i++) lacking -= values[i]! * values[i]!;
  return lacking <= 0;
}

/** Between a unit-length query and a stored vector. */
export const cosine = (query: Float32Array, values: Int8Array): number =>
  dot(query, values, 0) / lengthOf(values, 0, query.length);
