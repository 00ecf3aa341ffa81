import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Activity } from "../dist/base/activity.js";
import { packagePath } from "../dist/base/package.js";
import { nodeHost } from "../dist/base/processes/node-host.js";
import { builtInModel } from "../dist/inference/catalogue.js";
import { modelVersion } from "../dist/inference/installer.js";
import { Models } from "../dist/inference/models.js";
import { modelsFolder } from "../dist/settings/locations.js";
import { settingsSchema } from "../dist/settings/settings.js";

/** Gathers the default embedder and reranker for the installer, so that a first run needs no network. */
export default async function bundleModels() {
  const defaults = settingsSchema.parse({});
  const bundle = packagePath("release/models");
  const models = new Models(nodeHost, { current: defaults }, new Activity());
  rmSync(bundle, { recursive: true, force: true });
  try {
    for (const kind of ["embedder", "reranker"]) {
      await models[kind](defaults[kind]).prepare();
      const folder = modelVersion(builtInModel(kind, defaults[kind]));
      cpSync(join(modelsFolder(), folder), join(bundle, folder), { recursive: true });
    }
  } finally {
    await models.close();
  }
}
