import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rename, rm, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Activity } from "../base/activity.js";
import { LecternError, messageOf } from "../base/errors.js";
import type { Host } from "../base/processes/host.js";
import { modelsFolder } from "../settings/locations.js";
import type { SettingsFile } from "../settings/settings-file.js";
import type { BuiltInModel } from "./catalogue.js";
import { downloadModel } from "./download.js";
import type { InstalledModel } from "./onnx/worker.js";

const HUB = "https://huggingface.co";
const DRAFT_PREFIX = "partial-";
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

/** Changes whenever the model's files do. */
export function modelVersion({ name, files }: BuiltInModel): string {
  return `${name}-${createHash("sha256").update(JSON.stringify(files)).digest("hex").slice(0, 8)}`;
}

interface Parts {
  host: Host;
  settings: SettingsFile;
  activity: Activity;
  signal: AbortSignal;
  /** Writes `model.onnx` beside a folder's safetensors. */
  convert: (folder: string) => Promise<void>;
}

/** Puts built-in models in the cache. A model's folder appears whole or not at all, so processes can share it. */
export class Installer {
  private readonly running = new Map<string, Promise<void>>();

  constructor(private readonly parts: Parts) {}

  find(model: BuiltInModel): InstalledModel | undefined {
    // The desktop app names the models that came in its installer.
    const folder = [process.env.LECTERN_BUNDLED_MODELS, modelsFolder()]
      .flatMap((shelf) => (shelf ? join(shelf, modelVersion(model)) : []))
      .find((folder) => existsSync(join(folder, "model.onnx")));
    return folder ? { folder, context: model.context } : undefined;
  }

  async install(model: BuiltInModel): Promise<void> {
    if (this.find(model)) return;
    if (!this.running.has(model.name))
      this.running.set(
        model.name,
        this.fetchAndConvert(model).finally(() => this.running.delete(model.name)),
      );
    return this.running.get(model.name);
  }

  private async fetchAndConvert(model: BuiltInModel): Promise<void> {
    const { host, settings, activity, signal, convert } = this.parts;
    const source = settings.current.modelSource || process.env.HF_ENDPOINT || HUB;
    let folder: string | undefined;
    try {
      const draft = (folder = await newDraft());
      await activity.track({ kind: "downloading", subject: model.name }, (progress) =>
        downloadModel(model, { source, folder: draft, host, progress, signal }),
      );
      const onnxFile = Object.keys(model.files).find((file) => file.endsWith(".onnx"));
      if (onnxFile) await rename(join(draft, basename(onnxFile)), join(draft, "model.onnx"));
      else await convert(draft);
      await rm(join(draft, "model.safetensors"), { force: true });
      const home = join(modelsFolder(), modelVersion(model));
      // A cache cleaner may have left half of it.
      if (!this.find(model)) await rm(home, { recursive: true, force: true });
      await rename(draft, home);
    } catch (error) {
      // Another process may have finished first.
      if (this.find(model)) return;
      throw new LecternError(
        "unavailable",
        `The model ${model.name} could not be installed (${messageOf(error)}). ` +
          "Check the network, or set modelSource to a mirror or a folder.",
      );
    } finally {
      if (folder) await rm(folder, { recursive: true, force: true });
    }
  }
}

/** Now, for a draft that another process has just finished with. */
const modified = (path: string) => stat(path).then(({ mtimeMs }) => mtimeMs, Date.now);

/** Also clears what killed downloads left behind. */
async function newDraft(): Promise<string> {
  await mkdir(modelsFolder(), { recursive: true });
  for (const name of await readdir(modelsFolder())) {
    const path = join(modelsFolder(), name);
    if (name.startsWith(DRAFT_PREFIX) && Date.now() - (await modified(path)) > ABANDONED_AFTER_MS)
      await rm(path, { recursive: true, force: true });
  }
  return mkdtemp(join(modelsFolder(), DRAFT_PREFIX));
}
