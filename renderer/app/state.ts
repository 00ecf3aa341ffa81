import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Citation } from "#core/agent/answer.js";
import type { Language, Theme } from "../../electron/desktop.js";

export type View = "chat" | "research" | "search" | "library" | "settings";
export type InspectorTab = "passages" | "thoughts" | "trace" | "source";

/** A place in a document for the viewer to show. */
export type Source = Pick<Citation, "path"> & Partial<Omit<Citation, "n">>;

/** What is remembered between runs. */
interface Layout {
  view: View;
  /** Null for a chat that has not begun. */
  chatId: string | null;
  /** Null for the list, where research is begun. */
  researchId: string | null;
  showsSidebar: boolean;
  showsInspector: boolean;
  inspectorTab: InspectorTab;
  panelWidth: number;
  openFolders: string[];
  theme: Theme;
  language: Language | "system";
}

interface Moment {
  /** The turn in the inspector. Null follows the latest. */
  turnId: string | null;
  /** Shown in the inspector in place of a turn's. */
  importedTraceId: string | null;
  /** The folders and files that the next question is limited to. Null keeps those of the one before. */
  scope: string[] | null;
  source: Source | null;
  libraryFilter: "all" | "problems" | "ignored";
  searchQuery: string;
  /** In a narrow window the sidebar lies over the page, and only while it is wanted. */
  peeksSidebar: boolean;
}

const layout: Layout = {
  view: "chat",
  chatId: null,
  researchId: null,
  showsSidebar: true,
  showsInspector: true,
  inspectorTab: "passages",
  panelWidth: 420,
  openFolders: [],
  theme: "system",
  language: "system",
};

const moment: Moment = {
  turnId: null,
  importedTraceId: null,
  scope: null,
  source: null,
  libraryFilter: "all",
  searchQuery: "",
  peeksSidebar: false,
};

type Ui = Layout & Moment;

export const useUi = create<Ui>()(
  persist(() => ({ ...layout, ...moment }), {
    name: "layout",
    partialize: (state) => Object.fromEntries(Object.entries(state).filter(([key]) => key in layout)),
  }),
);

export const setUi = (change: Partial<Ui> | ((ui: Ui) => Partial<Ui>)): void => void useUi.setState(change);

export const offSourceTab = ({ inspectorTab }: Ui): Partial<Ui> =>
  inspectorTab === "source" ? { inspectorTab: "passages" } : {};

export const showView = (view: View): void =>
  setUi((ui) => ({ view, source: null, peeksSidebar: false, ...offSourceTab(ui) }));

export function openChat(chatId: string | null, scope: string[] | null = null): void {
  showView("chat");
  setUi({ chatId, scope, turnId: null, importedTraceId: null });
}

export function openResearch(researchId: string | null): void {
  showView("research");
  setUi({ researchId, importedTraceId: null });
}

export function openSource(source: Source): void {
  setUi(({ view }) =>
    view === "chat" || view === "research"
      ? { source, showsInspector: true, inspectorTab: "source" }
      : { source },
  );
}

export function inspect(turnId: string | null, inspectorTab: InspectorTab): void {
  setUi({ turnId, inspectorTab, showsInspector: true, importedTraceId: null });
}
