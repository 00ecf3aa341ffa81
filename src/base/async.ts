/** Runs `work` on each item in order, `lanes` at a time. After a failure it starts no more, and waits for the rest. */
export async function inParallel<T>(
  items: T[],
  lanes: number,
  work: (item: T) => Promise<void>,
): Promise<void> {
  let next = 0;
  const lane = async () => {
    try {
      while (next < items.length) await work(items[next++]!);
    } finally {
      next = items.length;
    }
  };
  for (const outcome of await Promise.allSettled(Array.from({ length: lanes }, lane)))
    if (outcome.status === "rejected") throw outcome.reason;
}

/** Never runs `work` twice at once. Calls made during a run share one further run, so none misses a change. */
export function serially(work: () => Promise<void>): () => Promise<void> {
  let running = Promise.resolve();
  let queued: Promise<void> | undefined;
  return () =>
    (queued ??= running =
      running
        .catch(() => {})
        .then(() => {
          queued = undefined;
          return work();
        }));
}

export function batches<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) =>
    items.slice(i * size, (i + 1) * size),
  );
}

/** Calls `work` a little after it is asked for, once for all the requests made meanwhile. */
export function coalesced(ms: number, work: () => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  return () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      work();
    }, ms).unref();
  };
}

/** Aborts with `signal`, or after `ms`. Node 20 collects a timeout that only `AbortSignal.any` holds, and it never fires. */
export function withDeadline(signal: AbortSignal, ms: number): AbortSignal {
  const late = AbortSignal.timeout(ms);
  // A listener keeps it.
  late.addEventListener("abort", () => {});
  return AbortSignal.any([signal, late]);
}
