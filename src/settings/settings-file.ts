import { readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { LecternError, messageOf } from "../base/errors.js";
import { validate } from "../base/validate.js";
import { type Settings, settingsSchema } from "./settings.js";

/** A library's settings. The file holds only what the user chose, so that better defaults reach everyone else. */
export class SettingsFile {
  private readonly path: string;
  private cached?: { version: string; settings: Settings };

  constructor(libraryFolder: string) {
    this.path = join(libraryFolder, "settings.json");
  }

  /** Follows changes made by other processes. */
  get current(): Settings {
    const stats = statSync(this.path, { throwIfNoEntry: false });
    const version = `${stats?.ino}:${stats?.mtimeMs}`;
    if (this.cached?.version !== version)
      this.cached = { version, settings: validate(settingsSchema, this.chosen(), this.path) };
    return this.cached.settings;
  }

  update(changes: Record<string, unknown>): Settings {
    const chosen = { ...this.chosen(), ...changes };
    validate(settingsSchema, chosen, "The settings were not changed");
    const draft = `${this.path}.${process.pid}`;
    writeFileSync(draft, JSON.stringify(chosen, null, 2) + "\n", { flush: true });
    renameSync(draft, this.path);
    this.cached = undefined;
    return this.current;
  }

  private chosen(): object {
    if (!statSync(this.path, { throwIfNoEntry: false })) return {};
    try {
      return JSON.parse(new TextDecoder().decode(readFileSync(this.path))) as object;
    } catch (error) {
      throw new LecternError(
        "invalid",
        `${this.path} cannot be read (${messageOf(error)}). Mend or delete it.`,
      );
    }
  }
}
