import { t } from "i18next";
import { PanelLeft } from "lucide-react";
import type { KeyboardEvent, PointerEvent, ReactNode } from "react";
import { Deferred } from "../common/deferred.js";
import { IconButton } from "../common/icon-button.js";
import { Boundary } from "../common/states.js";
import { IndexingSign } from "../library/indexing.js";
import { RemoteBadge } from "../settings/remote-servers.js";
import { commands } from "./commands.js";
import { setUi, useUi } from "./state.js";

const PANEL_WIDTH = { min: 300, max: 1100 };
const KEY_STEP = 32;

interface Props {
  title: string;
  actions?: ReactNode;
  /** Shown beside the page. */
  panel?: ReactNode;
  children: ReactNode;
}

/** The frame of every view. */
export function Page({ title, actions, panel, children }: Props) {
  return (
    <>
      <main className="page">
        <header className="bar">
          <IconButton icon={PanelLeft} label={t("app.sidebar")} onClick={commands.toggleSidebar.run} />
          <h1 className="clip">{title}</h1>
          <IndexingSign onClick={commands.toggleSidebar.run} />
          <RemoteBadge />
          {actions}
        </header>
        {children}
      </main>
      <Deferred>{panel && <Panel>{panel}</Panel>}</Deferred>
    </>
  );
}

function Panel({ children }: { children: ReactNode }) {
  const width = useUi((ui) => ui.panelWidth);
  const resize = (to: number) =>
    setUi({ panelWidth: Math.round(Math.min(PANEL_WIDTH.max, Math.max(PANEL_WIDTH.min, to))) });
  const drag = ({ currentTarget, pointerId, clientX }: PointerEvent) =>
    currentTarget.hasPointerCapture(pointerId) && resize(innerWidth - clientX);
  const nudge = ({ key }: KeyboardEvent) =>
    resize(width + ({ ArrowLeft: KEY_STEP, ArrowRight: -KEY_STEP }[key] ?? 0));
  return (
    <aside className="panel" style={{ width }} aria-label={t("inspector.title")}>
      <div
        className="splitter"
        role="separator"
        aria-orientation="vertical"
        aria-label={t("app.resize")}
        aria-valuenow={width}
        aria-valuemin={PANEL_WIDTH.min}
        aria-valuemax={PANEL_WIDTH.max}
        tabIndex={0}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={drag}
        onKeyDown={nudge}
      />
      <Boundary>{children}</Boundary>
    </aside>
  );
}
