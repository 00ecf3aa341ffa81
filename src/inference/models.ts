import type { Activity } from "../base/activity.js";
import { batches } from "../base/async.js";
import { LecternError, messageOf } from "../base/errors.js";
import { workerCount } from "../base/processes/capacity.js";
import type { Host } from "../base/processes/host.js";
import { Pool, type Priority } from "../base/processes/pool.js";
import type { Worker } from "../base/processes/worker.js";
import type { SettingsFile } from "../settings/settings-file.js";
import { type BuiltInModel, builtInModel } from "./catalogue.js";
import { condense } from "./condense.js";
import type { Embedder, Reranker } from "./embedder.js";
import { Installer, modelVersion } from "./installer.js";
import { OLLAMA_PREFIX, ollamaEmbedder } from "./ollama/embedder.js";
import type * as OnnxWorker from "./onnx/worker.js";
import { OPENAI_PREFIX } from "./openai/client.js";
import { openaiEmbedder } from "./openai/embedder.js";

type Onnx = Worker<typeof OnnxWorker>["remote"];

/** The embedders and rerankers that search uses, by the names that the settings give them. */
export class Models {
  private readonly closing = new AbortController();
  private readonly pool: Pool<typeof OnnxWorker>;
  private readonly installer: Installer;

  constructor(
    host: Host,
    private readonly settings: SettingsFile,
    activity: Activity,
  ) {
    this.pool = new Pool(host, {
      module: "inference/onnx/worker",
      size: workerCount(),
      silenceMs: 120_000,
      idleMs: 120_000,
    });
    const convert = (folder: string) => this.pool.run("soon", (onnx) => onnx.convert(folder));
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
      lanes: this.pool.size * 2,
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
        return this.run(model, role === "query" ? "now" : "later", (onnx, files) =>
          onnx.embed(files, model.pooling, prefixed),
        );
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
      score: async (query, texts) => {
        const shares = batches(texts, Math.ceil(texts.length / this.pool.size) || 1);
        const scoring = shares.map((share) =>
          this.run(model, "now", (onnx, files) => onnx.rerank(files, query, share)),
        );
        return (await Promise.all(scoring)).flat();
      },
    };
  }

  close(): Promise<void> {
    this.closing.abort();
    return this.pool.close();
  }

  private async run<T>(
    model: BuiltInModel,
    priority: Priority,
    task: (onnx: Onnx, files: OnnxWorker.InstalledModel) => Promise<T>,
  ): Promise<T> {
    const files = this.installer.find(model);
    if (!files)
      throw new LecternError(
        "unavailable",
        `The model ${model.name} is not downloaded yet. Sync while online to fetch it.`,
      );
    return this.pool
      .run(priority, (onnx) => task(onnx, files))
      .catch((error: unknown) => {
        throw new LecternError(
          "unavailable",
          `ONNX Runtime could not run ${model.name} (${messageOf(error)}).`,
        );
      });
  }
}
