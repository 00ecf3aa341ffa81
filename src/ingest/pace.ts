/**
 * Finds how many calls to keep in flight. A distant server needs many, or latency sets the rate. At a busy one they
 * would only queue, and a question would wait behind them. Calls that take longer than the quickest show a queue.
 */
export class Pace {
  lanes: number;
  private quickestMs = Infinity;

  constructor(
    private readonly least: number,
    private readonly most: number,
  ) {
    this.lanes = least;
  }

  /** Like `inParallel`. `isTypical` is false for a small item, whose time would mislead. */
  async forEach<T>(
    items: T[],
    isTypical: (item: T) => boolean,
    work: (item: T) => Promise<void>,
  ): Promise<void> {
    const running = new Set<Promise<unknown>>();
    const errors: unknown[] = [];
    for (const item of items) {
      while (running.size >= this.lanes) await Promise.race(running);
      if (errors.length) break;
      const [startedAt, inFlight] = [performance.now(), running.size + 1];
      const call: Promise<unknown> = work(item)
        .then(() => isTypical(item) && this.learn(performance.now() - startedAt, inFlight))
        .catch((error: unknown) => errors.push(error))
        .finally(() => running.delete(call));
      running.add(call);
    }
    await Promise.all(running);
    if (errors.length) throw errors[0];
  }

  private learn(ms: number, inFlight: number): void {
    this.quickestMs = Math.min(this.quickestMs, ms);
    // By Little's law, this many were being served or carried, and the rest were waiting.
    const busy = (inFlight * this.quickestMs) / (ms || 1);
    const step = Math.sign(Math.round(busy * 2) - this.lanes);
    this.lanes = Math.max(this.least, Math.min(this.most, this.lanes + step));
  }
}
