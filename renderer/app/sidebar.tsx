import { Badge, Loader } from "@mantine/core";
import { t } from "i18next";
import { Library, type LucideIcon, Search, Settings, SquarePen, Telescope } from "lucide-react";
import type { ReactNode } from "react";
import { ChatList } from "../chat/chat-list.js";
import { count } from "../common/format.js";
import { useCall } from "../core/client.js";
import { Indexing } from "../library/indexing.js";
import { commands } from "./commands.js";
import { useUi } from "./state.js";

export function Sidebar() {
  const overview = useCall("overview", {}).data;
  const isResearching = useCall("listResearch", {}).data?.some(({ state }) => state === "running");
  return (
    <nav className="sidebar" aria-label={t("app.sidebar")}>
      <div className="brand">
        <img src="/icon.svg" alt="" width={26} height={26} />
        Lectern
      </div>
      <Destination command="newChat" icon={SquarePen} />
      <Destination command="research" icon={Telescope}>
        {isResearching && <Loader size={12} />}
      </Destination>
      <Destination command="search" icon={Search} />
      <Destination command="library" icon={Library}>
        {!!overview?.problems && (
          <Badge
            size="sm"
            variant="light"
            color="yellow"
            title={t("library.problems", { count: overview.problems })}
          >
            {count(overview.problems)}
          </Badge>
        )}
        {!!overview?.searchable && <span className="faint">{count(overview.searchable)}</span>}
      </Destination>
      <ChatList />
      <Indexing />
      <Destination command="settings" icon={Settings} />
    </nav>
  );
}

interface DestinationProps {
  command: "newChat" | "research" | "search" | "library" | "settings";
  icon: LucideIcon;
  children?: ReactNode;
}

function Destination({ command, icon: Icon, children }: DestinationProps) {
  const isCurrent = useUi(({ view, chatId }) =>
    command === "newChat" ? view === "chat" && !chatId : view === command,
  );
  return (
    <button className="nav-item" aria-current={isCurrent && "page"} onClick={commands[command].run}>
      <Icon size={17} />
      <span className="clip grow">{t(`nav.${command}`)}</span>
      {children}
    </button>
  );
}
