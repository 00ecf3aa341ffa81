import { deflateRawSync, inflateRawSync } from "node:zlib";
import { LecternError } from "../base/errors.js";
import type { SettingsFile } from "../settings/settings-file.js";
import type { Database } from "../store/database.js";
import type { Trace } from "./trace.js";

const unpack = (packed: Uint8Array) => JSON.parse(inflateRawSync(packed).toString()) as Trace;

/** The stored traces. One that belongs to a turn, or to a piece of research, is deleted with it. */
export class Traces {
  constructor(
    private readonly db: Database,
    private readonly settings: SettingsFile,
  ) {}

  find(id: string): Trace | undefined {
    return this.db.column<Uint8Array>("SELECT trace FROM traces WHERE id = ?", id).map(unpack)[0];
  }

  get(id: string): Trace {
    const trace = this.find(id);
    if (trace) return trace;
    throw new LecternError(
      "not-found",
      `There is no trace ${id}. Old ones are pruned to the traceMegabytes setting; ask again for a new one.`,
    );
  }

  imported(): Trace[] {
    return this.db
      .column<Uint8Array>("SELECT trace FROM traces WHERE turnId IS NULL AND researchId IS NULL")
      .map(unpack);
  }

  /** Adds a trace, or rewrites the one with its id. */
  save(trace: Trace, turnId: string | null = null, researchId: string | null = null): void {
    const packed = deflateRawSync(JSON.stringify(trace));
    this.db.run(
      `INSERT INTO traces (id, turnId, researchId, bytes, trace) VALUES (?, ?, ?, ?, ?)
         ON CONFLICT (id) DO UPDATE SET bytes = excluded.bytes, trace = excluded.trace`,
      trace.id,
      turnId,
      researchId,
      packed.length,
      packed,
    );
    this.prune();
  }

  delete(id: string): void {
    this.db.run("DELETE FROM traces WHERE id = ?", id);
  }

  /** Deletes the oldest beyond the size that the user set. The newest always stays. */
  prune(): void {
    this.db.run(
      `DELETE FROM traces WHERE position IN (
         SELECT position FROM (SELECT position, bytes, sum(bytes) OVER (ORDER BY position DESC) AS total FROM traces)
         WHERE total > ? AND total > bytes)`,
      this.settings.current.traceMegabytes * 1e6,
    );
  }
}
