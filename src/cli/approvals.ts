import { createInterface, type Interface } from "node:readline";
import type { Approval, Verdict } from "../agent/loop/approval.js";
import type { Lectern } from "../api/lectern.js";
import { inert, showStatus, warn } from "./output.js";

/** Whether a person is there to see a call and answer. */
export const canAsk = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

/** Anything but a clear yes is a no. */
function verdictOf(typed: string, { offersAlways }: Approval): Verdict {
  if (offersAlways && /^a(lways)?$/i.test(typed.trim())) return "always";
  return /^(y(es)?|o(nce)?)$/i.test(typed.trim()) ? "once" : "no";
}

/**
 * Puts each call of a run that needs approval to the user, through `shared` if the command reads the terminal itself.
 * Returns the function that ends this.
 */
export function askOnTerminal(lectern: Lectern, runId: string, shared?: Interface): () => void {
  const over = new AbortController();
  function ask(approval: Approval) {
    const { id, tool, server, shown, offersAlways } = approval;
    const lines =
      shared ?? createInterface({ input: process.stdin, output: process.stderr, signal: over.signal });
    if (!shared) lines.once("SIGINT", () => process.kill(process.pid, "SIGINT"));
    const answer = (typed = "") => {
      lines.off("close", answer);
      if (!shared) lines.close();
      // The run may have been stopped meanwhile.
      lectern.call("approve", { id, verdict: verdictOf(typed, approval) }).catch(() => {});
    };
    showStatus("");
    warn(
      `\nThe model wants to call ${tool}${server ? `, of ${server.name} (${server.target})` : ""}:\n${shown}`,
    );
    lines.once("close", answer);
    over.signal.addEventListener("abort", () => lines.off("close", answer));
    const choices = `y: once${offersAlways ? ", a: always for this tool" : ""}, N: no`;
    try {
      // What was typed before the call was shown is no answer to it.
      lines.write(null, { ctrl: true, name: "u" });
      lines.question(inert(`Allow it? [${choices}] `), { signal: over.signal }, answer);
    } catch {
      // The input has ended.
      answer();
    }
  }
  const unsubscribe = lectern.subscribe(({ name, data }) => {
    if (name === "answering" && data.runId === runId && data.type === "approval") ask(data);
  });
  return () => (unsubscribe(), over.abort());
}
