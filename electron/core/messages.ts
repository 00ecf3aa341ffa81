import type { Event } from "#core/api/events.js";
import type { Failure } from "#core/base/errors.js";

/** From the core to the main process, which alone can start utility processes. */
export type ToMain = { kind: "spawn"; id: number; module: string } | { kind: "kill"; id: number };

/** From the main process to the core. `page` and `spawned` carry a port. */
export type ToCore =
  { kind: "page" } | { kind: "spawned"; id: number } | { kind: "exited"; id: number } | { kind: "close" };

/** The two ends of the port between the page and the core. An error's code would not survive being thrown across it. */
export interface CoreEnd {
  call(name: string, input: unknown): Promise<{ result: unknown } | { failure: Failure }>;
}
export interface PageEnd {
  event(event: Event): void;
}
