import type { Host } from "./host.js";
import { startWorker, type Worker, WorkerDied } from "./worker.js";

export interface PoolOptions {
  module: string;
  size: number;
  /** A worker that neither answers nor reports progress for this long is replaced. */
  silenceMs: number;
  /** A worker with nothing to do for this long ends, which gives its memory back. */
  idleMs: number;
}

/** `now` is for what a person waits on. */
export type Priority = "now" | "soon" | "later";

interface Seat<Module extends object> {
  worker: Worker<Module>;
  busy: boolean;
  timer?: NodeJS.Timeout;
}

type Waiter<Module extends object> = (seat: Seat<Module> | undefined) => void;

/** Processes that take one task each at a time. They start on demand, and one that dies fails only its task. */
export class Pool<Module extends object> {
  private readonly seats = new Set<Seat<Module>>();
  private readonly waiting: Record<Priority, Waiter<Module>[]> = { now: [], soon: [], later: [] };
  private closed = false;

  constructor(
    private readonly host: Host,
    private readonly options: PoolOptions,
  ) {}

  get size(): number {
    return this.options.size;
  }

  async run<T>(priority: Priority, task: (remote: Worker<Module>["remote"]) => Promise<T>): Promise<T> {
    const seat = await new Promise<Seat<Module> | undefined>((resolve) => {
      this.waiting[priority].push(resolve);
      this.dispatch();
    });
    if (!seat) throw new WorkerDied("was stopped");
    const { silenceMs, idleMs } = this.options;
    this.retireAfter(seat, silenceMs, `did not answer for ${silenceMs / 1000} seconds`);
    try {
      return await task(seat.worker.remote);
    } finally {
      seat.busy = false;
      this.retireAfter(seat, idleMs);
      this.dispatch();
    }
  }

  /** Ends the workers that have nothing to do. */
  rest(): void {
    for (const seat of this.seats) if (!seat.busy) void this.retire(seat);
  }

  async close(): Promise<void> {
    this.closed = true;
    this.dispatch();
    await Promise.all([...this.seats].map((seat) => this.retire(seat)));
  }

  private dispatch(): void {
    for (const queue of Object.values(this.waiting)) {
      if (this.closed) for (const waiter of queue.splice(0)) waiter(undefined);
      while (queue.length) {
        const seat = [...this.seats].find(({ busy }) => !busy) ?? this.addSeat();
        if (!seat) return;
        seat.busy = true;
        queue.shift()?.(seat);
      }
    }
  }

  private addSeat(): Seat<Module> | undefined {
    if (this.seats.size >= this.size) return undefined;
    const worker = startWorker<Module>(this.host, this.options.module, () => seat.timer?.refresh());
    const seat: Seat<Module> = { worker, busy: false };
    this.seats.add(seat);
    void worker.exited.then(() => this.retire(seat));
    return seat;
  }

  private retireAfter(seat: Seat<Module>, ms: number, reason?: string): void {
    clearTimeout(seat.timer);
    if (this.seats.has(seat)) seat.timer = setTimeout(() => void this.retire(seat, reason), ms).unref();
  }

  private retire(seat: Seat<Module>, reason?: string): Promise<void> {
    clearTimeout(seat.timer);
    this.seats.delete(seat);
    return seat.worker.stop(reason);
  }
}
