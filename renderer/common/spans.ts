/** The start and end of some characters. */
export type Span = [number, number];

/** In order, with those that lie at most `maxGap` apart made one. */
export function joinSpans(spans: Span[], maxGap: number): Span[] {
  const joined: Span[] = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (last && start - last[1] <= maxGap) last[1] = Math.max(last[1], end);
    else joined.push([start, end]);
  }
  return joined;
}
