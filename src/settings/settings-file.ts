import { statSync } from "node:fs";
import { join } from "node:path";
import { readingFile, readJsonFile, writeJsonFile } from "../base/json-file.js";
import { validate } from "../base/validate.js";
import { type Settings, settingsSchema } from "./settings.js";

/** A library's settings. The file holds only what the user chose, so that better defaults reach everyone else. */
export class SettingsFile {
  private readonly path: string;
  private cached?: { version: string; settings: Settings };

  constructor(libraryFolder: string) {
    this.path = join(libraryFolder, "settings.json");
  }

  /** Changes whenever the file does. */
  get version(): string {
    const stats = statSync(this.path, { throwIfNoEntry: false });
    return `${stats?.ino}:${stats?.size}:${stats?.mtimeMs}`;
  }

  /** Follows changes made by other processes. */
  get current(): Settings {
    const { version } = this;
    if (this.cached?.version !== version)
      this.cached = {
        version,
        settings: readingFile(this.path, () => validate(settingsSchema, this.chosen(), "wrong values")),
      };
    return this.cached.settings;
  }

  update(changes: Record<string, unknown>): Settings {
    const chosen = { ...readingFile(this.path, () => this.chosen()), ...changes };
    validate(settingsSchema, chosen, "The settings were not changed");
    writeJsonFile(this.path, chosen);
    this.cached = undefined;
    return this.current;
  }

  private chosen(): object {
    return readJsonFile(this.path) ?? {};
  }
}
