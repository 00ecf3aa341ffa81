import type { Memory } from "../processes.js";

/**
 * One way into a library, used as a person or a program would use it. Each method gives the milliseconds until the
 * result was there to read. What a door cannot do is left out.
 */
export interface Door {
  startMs: number;
  add?(folder: string): Promise<number>;
  resync?(): Promise<number>;
  remove?(folder: string): Promise<number>;
  search(query: string, within?: string): Promise<number>;
  /** Until the first word. A follow-up continues the chat of the question before. */
  ask(question: string, isFollowUp: boolean): Promise<number | undefined>;
  /** The first source of the latest answer. False if it had none. */
  openCitation(): Promise<number | false>;
  openChat?(chat: { id: string; title: string }): Promise<number>;
  /** Imports an exported trace, and shows it. */
  openTrace?(file: string): Promise<number>;
  /** Gives the peak over all of its processes. */
  close(): Promise<Memory>;
}

export type OpenDoor = (library: string) => Promise<Door>;
