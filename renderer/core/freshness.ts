import type { Method } from "#core/api/lectern.js";
import { notifyError, onEvent, refresh } from "./client.js";
import { CoreError } from "./transport.js";

/** Refreshes at once, and then rests: the slower the calls were, the longer, so that indexing keeps most of the core. */
function paced(restMs: number, ...names: Method[]): () => void {
  let [isStale, isBusy] = [false, false];
  async function work() {
    for (isBusy = true; isStale;) {
      isStale = false;
      const startedAt = performance.now();
      await refresh(...names);
      await new Promise((resolve) =>
        setTimeout(resolve, Math.max(restMs, 4 * (performance.now() - startedAt))),
      );
    }
    isBusy = false;
  }
  return () => {
    isStale = true;
    if (!isBusy) void work();
  };
}

/** Makes the core's events refresh what is on screen. */
export function keepFresh(): void {
  const refreshFiles = paced(400, "overview", "tree", "list", "status");
  const refreshContent = paced(2000, "search", "chat", "research");
  onEvent("libraryChanged", refreshFiles);
  onEvent("libraryChanged", refreshContent);
  onEvent("activity", (tasks) => tasks.length || void refresh("status", "builtInModels"));
  onEvent("chatsChanged", () => void refresh("chats", "chat", "memories"));
  onEvent("researchChanged", paced(200, "research", "listResearch"));
  onEvent("backgroundFailure", (failure) => notifyError(new CoreError(failure)));
  // The command line may have changed the library meanwhile.
  window.addEventListener("focus", () => {
    refreshFiles();
    void refresh("chats", "listResearch", "research", "settings", "remoteServers", "mcpServers", "skills");
  });
}
