import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { LecternError, messageOf } from "../base/errors.js";
import { canonicalPath } from "../base/paths.js";
import { Contents } from "./contents.js";
import { Database } from "./database.js";
import { Files } from "./files.js";
import { KeywordWriter } from "./keyword-writer.js";
import { Keywords } from "./keywords.js";
import { Names } from "./names.js";
import { Sources } from "./sources.js";
import { Vectors } from "./vectors.js";

/** A library's record: one SQLite file, which several processes may have open. */
export class Store {
  readonly folder: string;
  readonly db: Database;
  readonly sources: Sources;
  readonly keywords: Keywords;
  readonly keywordWriter: KeywordWriter;
  readonly contents: Contents;
  readonly names: Names;
  readonly files: Files;
  readonly vectors: Vectors;

  constructor(folder: string) {
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
    } catch (error) {
      throw new LecternError(
        "unavailable",
        `The library's folder cannot be made (${messageOf(error)}). Choose another.`,
      );
    }
    this.folder = canonicalPath(folder);
    this.db = new Database(join(this.folder, "library.sqlite"));
    this.sources = new Sources(this.db);
    this.keywords = new Keywords(this.db);
    this.keywordWriter = new KeywordWriter(this.db);
    this.contents = new Contents(this.db, this.keywordWriter);
    this.names = new Names(this.db);
    this.files = new Files(this.db, this.contents, this.names);
    this.vectors = new Vectors(this.db);
  }

  /** Deletes the vectors that no passage uses, and every trace of deleted text. Call it with the indexing lock held. */
  async erase(): Promise<void> {
    await this.vectors.sweep();
    await this.keywordWriter.catchUp();
    await this.db.eraser.finish();
  }
}
