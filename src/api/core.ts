import { Agent } from "../agent/agent.js";
import { Activity } from "../base/activity.js";
import { coalesced } from "../base/async.js";
import { toFailure } from "../base/errors.js";
import type { Host } from "../base/processes/host.js";
import { ChatModels } from "../inference/chat/chat-models.js";
import { Models } from "../inference/models.js";
import { Indexer, type SyncOptions } from "../ingest/indexer.js";
import { Watcher } from "../ingest/watcher.js";
import { Desk } from "../research/desk.js";
import { Searcher } from "../search/searcher.js";
import { SettingsFile } from "../settings/settings-file.js";
import { Store } from "../store/store.js";
import { VectorIndex } from "../store/vector-index.js";
import { Approvals } from "./approvals.js";
import { EventBus } from "./events.js";
import { Runs } from "./runs.js";

const LIBRARY_EVENT_MS = 250;

/** The parts of one open library, wired together. Opening it starts no process: each part does so on demand. */
export class Core {
  readonly events = new EventBus();
  readonly activity = new Activity((tasks) => this.events.emit("activity", tasks));
  readonly store: Store;
  readonly settings: SettingsFile;
  readonly models: Models;
  readonly vectorIndex: VectorIndex;
  readonly indexer: Indexer;
  readonly searcher: Searcher;
  readonly chatModels: ChatModels;
  readonly agent: Agent;
  readonly desk: Desk;
  readonly runs = new Runs();
  readonly approvals = new Approvals();
  watcher?: Watcher;
  private readonly onChange = coalesced(LIBRARY_EVENT_MS, () => this.events.emit("libraryChanged", null));

  constructor(
    folder: string,
    readonly host: Host,
  ) {
    const { activity } = this;
    const store = (this.store = new Store(folder));
    const settings = (this.settings = new SettingsFile(store.folder));
    const models = (this.models = new Models(host, settings, activity));
    const vectorIndex = (this.vectorIndex = new VectorIndex(store, settings, host));
    const { onChange } = this;
    this.indexer = new Indexer({ store, settings, models, vectorIndex, activity, host, onChange });
    this.searcher = new Searcher({ store, settings, models, vectorIndex });
    const chatModels = (this.chatModels = new ChatModels(settings));
    this.agent = new Agent({ host, store, settings, models, chatModels, searcher: this.searcher });
    this.desk = new Desk({
      store,
      settings,
      chatModels,
      searcher: this.searcher,
      traces: this.agent.traces,
      onChange: () => this.events.emit("researchChanged", null),
    });
  }

  /** For a program that stays open: catches up with the folders, follows them, and starts Chroma. */
  watch(): void {
    const { store, settings, indexer, vectorIndex } = this;
    const onOutsideChange = () => {
      this.onChange();
      void vectorIndex.connect();
    };
    const sync = (options?: SyncOptions) => this.syncInBackground(options);
    this.watcher ??= new Watcher({ store, settings, indexer, sync, onOutsideChange });
    void vectorIndex.connect().then(this.onChange);
  }

  syncInBackground(options?: SyncOptions): void {
    if (this.indexer.paused) return;
    this.indexer.syncQuietly(options).catch((error: unknown) => {
      if ((error as Error).name !== "AbortError") this.events.emit("backgroundFailure", toFailure(error));
    });
  }

  async close(): Promise<void> {
    this.watcher?.close();
    await Promise.all([
      this.runs.close().then(() => this.agent.mcpServers.close()),
      this.chatModels.close(),
      this.indexer.close(),
      this.models.close(),
      this.vectorIndex.close(),
    ]);
    this.store.db.close();
  }
}
