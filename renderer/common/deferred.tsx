import { type ReactNode, useDeferredValue } from "react";

/**
 * Renders each change of its children in slices of a few milliseconds, between which the page takes input. A change
 * in a store is otherwise rendered in one piece. A text field inside must keep its value inside too, or it would lag.
 */
export function Deferred({ children }: { children: ReactNode }) {
  return useDeferredValue(children);
}
