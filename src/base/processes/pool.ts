import type { Host } from "./host.js";
import { startWorker, type Worker, WorkerDied, WorkerHung } from "./worker.js";

export interface PoolOptions {
  module: string;
  size: number;
  /** A worker that neither answers nor reports progress for this long is replaced. */
  silenceMs: number;
  /** A worker with nothing to do for this long ends, which gives its memory back. */
  idleMs: number;
  /** For tasks that can take minutes: one that would wait only for less urgent ones gets a worker beyond `size`. */
  overtaking?: boolean;
  /** Its workers take only the processor time that the window, a search and the chat model leave. */
  background?: boolean;
}

const PRIORITIES = ["now", "soon", "later"] as const;

/** `now` is for what a person waits on. */
export type Priority = (typeof PRIORITIES)[number];

interface Seat<Module extends object> {
  worker: Worker<Module>;
  /** The priority of its task, while it has one. */
  busy?: Priority;
  latest?: Promise<unknown>;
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
    if (!seat || !this.seats.has(seat)) throw new WorkerDied("was stopped");
    const { silenceMs, idleMs } = this.options;
    this.retireAfter(seat, silenceMs, true);
    try {
      return await (seat.latest = task(seat.worker.remote));
    } finally {
      seat.busy = undefined;
      this.retireAfter(seat, idleMs);
      this.dispatch();
    }
  }

  /**
   * Starts any worker that is missing, and has each get ready, after the task in hand, for work that is about to come.
   * A failure shows in that work.
   */
  prepare(task: (remote: Worker<Module>["remote"]) => Promise<unknown>): void {
    if (this.closed) return;
    while (this.seats.size < this.size) this.addSeat();
    for (const seat of this.seats) {
      if (!seat.busy) this.retireAfter(seat, this.options.idleMs);
      Promise.allSettled([seat.latest])
        .then(() => task(seat.worker.remote))
        .catch(() => {});
    }
  }

  /** Ends the workers that have nothing to do. */
  rest(): void {
    for (const seat of this.seats) if (!seat.busy) void this.retire(seat);
  }

  /** Ends every worker. Tasks that are running or waiting reject with `WorkerDied`; later ones start new workers. */
  async stop(): Promise<void> {
    for (const queue of Object.values(this.waiting)) for (const waiter of queue.splice(0)) waiter(undefined);
    await Promise.all([...this.seats].map((seat) => this.retire(seat)));
  }

  close(): Promise<void> {
    this.closed = true;
    return this.stop();
  }

  private dispatch(): void {
    if (this.closed) return void this.stop();
    for (const priority of PRIORITIES)
      while (this.waiting[priority].length && this.hasRoomFor(priority)) {
        const seat = [...this.seats].find(({ busy }) => !busy) ?? this.addSeat();
        seat.busy = priority;
        this.waiting[priority].shift()!(seat);
      }
  }

  private hasRoomFor(priority: Priority): boolean {
    const running = [...this.seats].flatMap(({ busy }) => busy ?? []);
    const isLessUrgent = (other: Priority) => PRIORITIES.indexOf(other) > PRIORITIES.indexOf(priority);
    return running.length < this.size || (this.options.overtaking === true && running.every(isLessUrgent));
  }

  private addSeat(): Seat<Module> {
    const worker = startWorker<Module>(this.host, this.options.module, () => seat.timer?.refresh());
    const seat: Seat<Module> = { worker };
    this.seats.add(seat);
    // One that is already lower, as under `nice`, is refused.
    if (this.options.background) (worker as Worker<object>).remote.yieldToOthers().catch(() => {});
    void worker.exited.then(() => this.retire(seat));
    return seat;
  }

  private retireAfter(seat: Seat<Module>, ms: number, isHung = false): void {
    clearTimeout(seat.timer);
    const why = () => (isHung ? new WorkerHung(`did not answer for ${ms / 1000} seconds`) : undefined);
    if (this.seats.has(seat)) seat.timer = setTimeout(() => void this.retire(seat, why()), ms).unref();
  }

  private retire(seat: Seat<Module>, why?: WorkerDied): Promise<void> {
    clearTimeout(seat.timer);
    this.seats.delete(seat);
    return seat.worker.stop(why);
  }
}
