import { coalesced } from "./async.js";

export type TaskKind = "waiting" | "scanning" | "reading" | "ocr" | "downloading" | "embedding";

export interface Task {
  kind: TaskKind;
  /** The model's name, for a download. */
  subject?: string;
  /** Files, passages or bytes. `total` is 0 where there is nothing to count. */
  done: number;
  total: number;
  startedAt: number;
}

/** Lets a task's owner report on it. */
export type Progress = (done: number, total?: number) => void;

const REPORT_EVERY_MS = 100;

/** The long jobs that are running now, for whoever shows progress. */
export class Activity {
  private readonly running = new Set<Task>();
  private readonly changed = coalesced(REPORT_EVERY_MS, () => this.onChange(this.tasks));

  constructor(private readonly onChange: (tasks: Task[]) => void = () => {}) {}

  get tasks(): Task[] {
    return [...this.running].map((task) => ({ ...task }));
  }

  async track<T>(what: Pick<Task, "kind" | "subject">, work: (progress: Progress) => Promise<T>): Promise<T> {
    const task: Task = { ...what, done: 0, total: 0, startedAt: Date.now() };
    this.running.add(task);
    this.changed();
    try {
      return await work((done, total = task.total) => {
        Object.assign(task, { done, total });
        this.changed();
      });
    } finally {
      this.running.delete(task);
      this.changed();
    }
  }
}
