/** Ranges of passage ids, each from first to last, in order. */
export type IdRanges = [number, number][];

export const sizeOf = (ranges: IdRanges): number =>
  ranges.reduce((sum, [first, last]) => sum + last - first + 1, 0);

export function includes(ranges: IdRanges, id: number): boolean {
  let [low, high] = [0, ranges.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ranges[middle]![1] < id) low = middle + 1;
    else high = middle;
  }
  return low < ranges.length && ranges[low]![0] <= id;
}

/** The same ids, in parts of `size` and a last one of the rest. */
export function* partsOf(ranges: IdRanges, size: number): Generator<IdRanges> {
  let [part, room]: [IdRanges, number] = [[], size];
  for (const [first, last] of ranges)
    for (let next = first; next <= last;) {
      const taken = Math.min(room, last - next + 1);
      part.push([next, (next += taken) - 1]);
      if ((room -= taken)) continue;
      yield part;
      [part, room] = [[], size];
    }
  if (part.length) yield part;
}
