import { join, resolve } from "node:path";
import envPaths from "env-paths";

const system = () => envPaths("lectern", { suffix: "" });

/** The folder of the library that is named, or of the one that the desktop app uses. */
export const libraryFolder = (named?: string): string =>
  resolve(named || process.env.LECTERN_DATA || join(system().data, "library"));

/** Downloaded models serve every library. */
export const modelsFolder = (): string =>
  resolve(process.env.LECTERN_MODELS || join(system().cache, "models"));
