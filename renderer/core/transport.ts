import type { Event } from "#core/api/events.js";
import type { Failure } from "#core/base/errors.js";
import type { Desktop } from "../../electron/desktop.js";

/** Undefined in a browser. */
export const desktop = (window as { desktop?: Desktop }).desktop;

export class CoreError extends Error {
  readonly code: Failure["code"];

  constructor({ code, message }: Failure) {
    super(message);
    this.code = code;
  }
}

export interface TransportListeners {
  event(event: Event): void;
  /** The core was lost and is back. Events were missed. */
  reconnected(): void;
}

/** Opens a way to the core. The function that it returns makes a call, and rejects only with a `CoreError`. */
export type Transport = (listeners: TransportListeners) => (name: string, input: unknown) => Promise<unknown>;
