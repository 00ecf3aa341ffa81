import { t } from "i18next";
import { type ReactNode, useEffect, useRef } from "react";

const NEAR_END_PX = 60;

/** Stays at its end as it grows, unless the user has scrolled up to read. */
export function Thread({ runId, children }: { runId?: string; children: ReactNode }) {
  const scroller = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  const lastTop = useRef(0);
  useEffect(() => {
    const element = scroller.current!;
    if (runId) follows.current = true;
    const observer = new ResizeObserver(
      () => follows.current && element.scrollTo({ top: element.scrollHeight }),
    );
    observer.observe(element.firstElementChild!);
    return () => observer.disconnect();
  }, [runId]);

  function onScroll() {
    const { scrollTop, scrollHeight, clientHeight } = scroller.current!;
    const isNearEnd = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
    if (isNearEnd || scrollTop < lastTop.current) follows.current = isNearEnd;
    lastTop.current = scrollTop;
  }

  return (
    <div ref={scroller} className="scroll" onScroll={onScroll}>
      <div className="column thread" role="log" aria-label={t("chat.conversation")}>
        {children}
      </div>
    </div>
  );
}
