import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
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
        settings: this.reading(() => validate(settingsSchema, this.chosen(), "wrong values")),
      };
    return this.cached.settings;
  }

  update(changes: Record<string, unknown>): Settings {
    const chosen = { ...this.reading(() => this.chosen()), ...changes };
    validate(settingsSchema, chosen, "The settings were not changed");
    const draft = `${this.path}.${process.pid}`;
    try {
      writeFileSync(draft, JSON.stringify(chosen, null, 2) + "\n", { flush: true });
      renameSync(draft, this.path);
    } finally {
      rmSync(draft, { force: true });
    }
    this.cached = undefined;
    return this.current;
  }

  private chosen(): object {
    if (!statSync(this.path, { throwIfNoEntry: false })) return {};
    // The decoder drops the byte order mark that Notepad writes.
    return JSON.parse(new TextDecoder().decode(readFileSync(this.path))) as object;
  }

  private reading<T>(read: () => T): T {
    try {
      return read();
    } catch (error) {
      throw new LecternError(
        "unavailable",
        `${this.path} cannot be read (${messageOf(error)}). Mend or delete it.`,
      );
    }
  }
}
