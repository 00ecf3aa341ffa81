import type { Approval, Approver, Verdict } from "../agent/loop/approval.js";
import { LecternError } from "../base/errors.js";

/** A window that was closed, or a client that has gone, never answers. */
const PATIENCE_MS = 10 * 60_000;

/** The calls that wait for the user. */
export class Approvals {
  private readonly waiting = new Map<string, (verdict?: Verdict) => void>();

  /** For one run, whose front end is told of each call by `show`. */
  approver(signal: AbortSignal, show: (approval: Approval) => void): Approver {
    return (approval) =>
      new Promise((resolve) => {
        if (signal.aborted) return resolve(undefined);
        const giveUp = () => settle();
        const timer = setTimeout(giveUp, PATIENCE_MS);
        const settle = (verdict?: Verdict) => {
          clearTimeout(timer);
          signal.removeEventListener("abort", giveUp);
          this.waiting.delete(approval.id);
          resolve(verdict);
        };
        signal.addEventListener("abort", giveUp);
        this.waiting.set(approval.id, settle);
        show(approval);
      });
  }

  answer(id: string, verdict: Verdict): void {
    const settle = this.waiting.get(id);
    if (!settle)
      throw new LecternError("not-found", "That call is no longer waiting. Ask the question again.");
    settle(verdict);
  }
}
