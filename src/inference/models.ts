import type { Activity } from "../base/activity.js";
import { LecternError, messageOf } from "../base/errors.js";
import { workerCount } from "../base/processes/capacity.js";
import type { Host } from "../base/processes/host.js";
import { Pool } from "../base/processes/pool.js";
import type { Worker } from "../base/processes/worker.js";
import type { SettingsFile } from "../settings/settings-file.js";
import { type BuiltInModel, builtInModel } from "./catalogue.js";
import { condense } from "./condense.js";
import type { Embedder, Reranker, TextRole } from "./embedder.js";
import { Installer, modelVersion } from "./installer.js";
import { OLLAMA_PREFIX, ollamaEmbedder } from "./ollama/embedder.js";
import type * as OnnxWorker from "./onnx/worker.js";
import { OPENAI_PREFIX } from "./openai/client.js";
import { openaiEmbedder } from "./openai/embedder.js";

type Onnx = Worker<typeof OnnxWorker>["remote"];

/** The reranker reads so few passages at a time that more would have nothing to do. */
const MOST_QUERY_WORKERS = 4;

/** The embedders and rerankers that search uses, by the names that the settings give them. */
export class Models {
  private readonly closing = new AbortController();
  /** A question has workers of its own, so that it never waits for a batch of passages. */
  private readonly pools: Record<TextRole, Pool<typeof OnnxWorker>>;
  private readonly installer: Installer;

  constructor(
    host: Host,
    private readonly settings: SettingsFile,
    activity: Activity,
  ) {
    const [workers, size] = [{ module: "inference/onnx/worker", silenceMs: 120_000 }, workerCount()];
    this.pools = {
      query: new Pool(host, { ...workers, size: Math.min(size, MOST_QUERY_WORKERS), idleMs: 120_000 }),
      passage: new Pool(host, { ...workers, size, idleMs: 15_000, background: true }),
    };
    const convert = (folder: string) => this.pools.passage.run("now", (onnx) => onnx.convert(folder));
    this.installer = new Installer({ host, settings, activity, signal: this.closing.signal, convert });
  }

  isInstalled(model: BuiltInModel): boolean {
    return this.installer.find(model) !== undefined;
  }

  /** Undefined for "none". Throws for a name that means nothing. */
  embedder(name: string): Embedder | undefined {
    if (name === "none") return undefined;
    if (name.startsWith(OLLAMA_PREFIX)) return ollamaEmbedder(name, this.settings, this.closing.signal);
    if (name.startsWith(OPENAI_PREFIX)) return openaiEmbedder(name, this.settings, this.closing.signal);
    const model = builtInModel("embedder", name);
    const condenses = !model.multilingual;
    return {
      name,
      multilingual: model.multilingual,
      batchSize: 8,
      lanes: this.pools.passage.size * 2,
      prepare: async () => {
        await this.installer.install(model);
        return JSON.stringify([
          modelVersion(model),
          model.pooling,
          model.queryPrefix,
          model.passagePrefix,
          condenses,
        ]);
      },
      embed: (texts, role) => {
        const prefixed = texts.map(
          (text) => model[`${role}Prefix`] + (condenses && role === "passage" ? condense(text) : text),
        );
        return this.run(model, role, (onnx, files) => onnx.embed(files, model.pooling, prefixed));
      },
    };
  }

  /** Undefined for "none". Throws for a name that means nothing. */
  reranker(name: string): Reranker | undefined {
    if (name === "none") return undefined;
    const model = builtInModel("reranker", name);
    return {
      name,
      multilingual: model.multilingual,
      installed: this.isInstalled(model),
      prepare: () => this.installer.install(model),
      load: () => {
        const files = this.installer.find(model);
        if (files) this.pools.query.prepare((onnx) => onnx.preload(files));
      },
      score: async (query, texts) => {
        const hands = dealt([...new Set(texts)], this.pools.query.size);
        const logits = await Promise.all(
          hands.map((hand) => this.run(model, "query", (onnx, files) => onnx.rerank(files, query, hand))),
        );
        const logitOf = new Map(hands.flatMap((hand, i) => hand.map((text, j) => [text, logits[i]![j]!])));
        return texts.map((text) => logitOf.get(text)!);
      },
    };
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all(Object.values(this.pools).map((pool) => pool.close()));
  }

  private async run<T>(
    model: BuiltInModel,
    role: TextRole,
    task: (onnx: Onnx, files: OnnxWorker.InstalledModel) => Promise<T>,
  ): Promise<T> {
    const files = this.installer.find(model);
    if (!files)
      throw new LecternError(
        "unavailable",
        `The model ${model.name} is not downloaded yet. Sync while online to fetch it.`,
      );
    return this.pools[role]
      .run("soon", (onnx) => task(onnx, files))
      .catch((error: unknown) => {
        throw new LecternError(
          "unavailable",
          `ONNX Runtime could not run ${model.name} (${messageOf(error)}).`,
        );
      });
  }
}

/** Shares texts out so that the workers finish together, each after a single message. */
function dealt(texts: string[], workers: number): string[][] {
  const hands = texts.slice(0, workers).map((): string[] => []);
  for (const text of texts.toSorted((a, b) => b.length - a.length))
    hands.reduce((least, hand) => (hand.join().length < least.join().length ? hand : least)).push(text);
  return hands;
}
