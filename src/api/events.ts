import type { AnswerEvent } from "../agent/answer.js";
import type { Task } from "../base/activity.js";
import type { Failure } from "../base/errors.js";
import type { ResearchEvent } from "../research/research.js";

/** What the core tells its front ends unasked. */
export interface Events {
  /** The long jobs that are running; empty once the last has ended. */
  activity: Task[];
  /** The state of some file, or of search, may have changed. At most a few a second. */
  libraryChanged: null;
  /** A job that nobody was waiting for has failed. */
  backgroundFailure: Failure;
  /** Progress of the question that was asked with this `runId`. */
  answering: AnswerEvent & { runId: string };
  /** A chat or a memory was added, changed or deleted. */
  chatsChanged: null;
  /** Progress of the planning that was given this `runId`, or of the research that has it as its id. */
  researching: ResearchEvent & { runId: string };
  /** Research was planned, edited, started, ended or deleted, or one of its sections is finished. */
  researchChanged: null;
  /** Progress of `evaluate` through one configuration, in questions. */
  evaluating: { name: string; done: number; total: number };
  /** Progress of `pullModel`, in bytes. */
  pulling: { runId: string; model: string; status: string; done: number; total: number };
}

export type Event = { [Name in keyof Events]: { name: Name; data: Events[Name] } }[keyof Events];

export class EventBus {
  private readonly listeners = new Set<(event: Event) => void>();

  /** Returns the function that unsubscribes. */
  subscribe(listener: (event: Event) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  emit<Name extends keyof Events>(name: Name, data: Events[Name]): void {
    for (const listener of this.listeners) listener({ name, data } as Event);
  }
}
