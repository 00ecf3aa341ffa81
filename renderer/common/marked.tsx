import { Fragment } from "react";
import type { Span } from "./spans.js";

/** Text with `spans` highlighted. They are in order, and may reach beyond the text. */
export function Marked({ text, spans }: { text: string; spans: Span[] }) {
  const inside = spans.filter(([start, end]) => start < text.length && end > 0);
  const endOf = (index: number) => inside[index]?.[1] ?? 0;
  return (
    <>
      {inside.map(([start, end], i) => (
        <Fragment key={i}>
          {text.slice(endOf(i - 1), Math.max(start, 0))}
          <mark>{text.slice(Math.max(start, endOf(i - 1)), end)}</mark>
        </Fragment>
      ))}
      {text.slice(endOf(inside.length - 1))}
    </>
  );
}
