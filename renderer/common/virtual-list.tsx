import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useEffect, useRef } from "react";

interface Props {
  label: string;
  count: number;
  /** A guess, in pixels. Items are measured as they appear. */
  itemHeight: number;
  /** Brought into view whenever it changes. */
  target?: number;
  children: (index: number) => ReactNode;
}

/** A scrolling list that makes only the items in sight. */
export function VirtualList({ label, count, itemHeight, target = -1, children }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => itemHeight,
    overscan: 6,
    useFlushSync: false,
  });
  useEffect(() => {
    if (target >= 0) list.scrollToIndex(target, { align: "center" });
  }, [list, target]);
  return (
    <div ref={scroller} className="scroll" role="group" aria-label={label} tabIndex={0}>
      <div style={{ position: "relative", height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => (
          <div
            key={index}
            ref={list.measureElement}
            data-index={index}
            style={{ position: "absolute", top: start, width: "100%" }}
          >
            {children(index)}
          </div>
        ))}
      </div>
    </div>
  );
}
