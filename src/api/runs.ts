/** The calls in progress that can be stopped, by the ids that their callers gave them. */
export class Runs {
  private readonly running = new Set<{ id?: string; controller: AbortController; ended: Promise<unknown> }>();

  async track<T>(id: string | undefined, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const controller = new AbortController();
    // The work starts a moment later, so that a listener to its first event can already stop it.
    const run = { id, controller, ended: Promise.resolve().then(() => work(controller.signal)) };
    this.running.add(run);
    try {
      return await run.ended;
    } finally {
      this.running.delete(run);
    }
  }

  /** Whether there was one. */
  stop(id: string): boolean {
    const named = [...this.running].filter((run) => run.id === id);
    for (const { controller } of named) controller.abort();
    return named.length > 0;
  }

  /** Returns once each has saved what it had. */
  async close(): Promise<void> {
    for (const { controller } of this.running) controller.abort();
    await Promise.allSettled([...this.running].map(({ ended }) => ended));
  }
}
