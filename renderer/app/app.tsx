import { createTheme, MantineProvider } from "@mantine/core";
import { useColorScheme, useMediaQuery } from "@mantine/hooks";
import { Notifications } from "@mantine/notifications";
import { QueryClientProvider } from "@tanstack/react-query";
import { t } from "i18next";
import { useEffect } from "react";
import { ChatView } from "../chat/chat-view.js";
import { Dialogs } from "../common/dialogs.js";
import { Boundary, Failed } from "../common/states.js";
import { queries, useCall } from "../core/client.js";
import { keepFresh } from "../core/freshness.js";
import { desktop } from "../core/transport.js";
import { useLanguage } from "../i18n/setup.js";
import { DropOverlay } from "../library/drop-overlay.js";
import { LibraryView } from "../library/library-view.js";
import { resumeInterrupted } from "../research/progress.js";
import { ResearchView } from "../research/research-view.js";
import { SearchView } from "../search/search-view.js";
import { SettingsView } from "../settings/settings-view.js";
import { NARROW, useShortcuts } from "./commands.js";
import { Sidebar } from "./sidebar.js";
import { setUi, useUi } from "./state.js";

const VIEWS = {
  chat: ChatView,
  research: ResearchView,
  search: SearchView,
  library: LibraryView,
  settings: SettingsView,
};

// The colours are in theme.css: the page's policy would refuse the style elements that Mantine makes for them.
const components = createTheme({
  primaryColor: "teal",
  defaultRadius: "md",
  respectReducedMotion: true,
  components: {
    Tooltip: { defaultProps: { openDelay: 400, fz: "xs", multiline: true, maw: 360 } },
    Select: { defaultProps: { allowDeselect: false, checkIconPosition: "right" } },
    Menu: { defaultProps: { shadow: "md", position: "bottom-end", withInitialFocusPlaceholder: false } },
    Notification: { defaultProps: { withBorder: true, withCloseButton: false } },
  },
});

keepFresh();
void resumeInterrupted();

export function App() {
  const theme = useUi((ui) => ui.theme);
  const systemTheme = useColorScheme(undefined, { getInitialValueInEffect: false });
  const language = useLanguage();
  useEffect(() => void desktop?.setAppearance({ language, theme }), [language, theme]);
  useShortcuts();
  return (
    <MantineProvider
      theme={components}
      forceColorScheme={theme === "system" ? systemTheme : theme}
      withCssVariables={false}
      withGlobalClasses={false}
    >
      <QueryClientProvider client={queries}>
        {/* Every text is looked up again when the language changes. */}
        <Shell key={language} />
        <Dialogs />
        <Notifications position="top-center" limit={3} />
      </QueryClientProvider>
    </MantineProvider>
  );
}

function Shell() {
  const view = useUi((ui) => ui.view);
  const isNarrow = useMediaQuery(NARROW, false, { getInitialValueInEffect: false });
  const hasSidebar = useUi((ui) => (isNarrow ? ui.peeksSidebar : ui.showsSidebar));
  const overview = useCall("overview", {});
  const View = VIEWS[view];
  if (overview.error && !overview.data)
    return (
      <main className="shell">
        <Failed title={t("app.cannotOpen")} error={overview.error} retry={overview.refetch} />
      </main>
    );
  return (
    <div className="shell">
      {hasSidebar && <Sidebar />}
      {hasSidebar && isNarrow && <div className="scrim" onClick={() => setUi({ peeksSidebar: false })} />}
      <Boundary key={view}>
        <View />
      </Boundary>
      <DropOverlay />
    </div>
  );
}
