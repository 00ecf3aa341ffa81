import { setImmediate as breathe } from "node:timers/promises";
import { DatabaseSync } from "@photostructure/sqlite";
import { LecternError, messageOf } from "../base/errors.js";
import { Eraser } from "./eraser.js";
import { migrations } from "./migrations/index.js";

export type Value = string | number | bigint | Uint8Array | null;

type Connection = InstanceType<typeof DatabaseSync>;

/** How long a write waits for another process's. */
const BUSY_TIMEOUT_MS = 60_000;
/** How long one transaction of a long change holds up the core and other processes. */
const SLICE_MS = 40;
const SPARE_PAGES = 50;
const PAGES_PER_STEP = 500;

/** One connection to the library's SQLite file, brought up to the current schema. */
export class Database {
  readonly eraser = new Eraser(this);
  private readonly connection: Connection;
  private readonly statements = new Map<string, ReturnType<Connection["prepare"]>>();

  constructor(path: string) {
    try {
      this.connection = new DatabaseSync(path, { timeout: BUSY_TIMEOUT_MS });
      this.refuseNewer(path);
      this.useLog();
      this.connection.exec(
        "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA cache_size = -8000",
      );
      if (this.schemaVersion() < migrations.length) this.transaction(() => this.migrate());
    } catch (error) {
      if (error instanceof LecternError) throw error;
      throw new LecternError(
        "unavailable",
        `The library ${path} cannot be opened (${messageOf(error)}). Check the disk's free space and the folder's permissions, or restore the file from a backup.`,
      );
    }
  }

  /** Rows hold `null` as SQLite gave it; `Row` is the caller's promise about the columns. */
  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.prepared(sql).all(...values) as Row[];
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.prepared(sql).get(...values) as Row | undefined;
  }

  /** The first column of every row. */
  column<T>(sql: string, ...values: Value[]): T[] {
    return this.all<Record<string, T>>(sql, ...values).map((row) => Object.values(row)[0]!);
  }

  /** The one number that a query gives, or 0 for none. */
  number(sql: string, ...values: Value[]): number {
    return this.column<number | null>(sql, ...values)[0] ?? 0;
  }

  run(sql: string, ...values: Value[]): { id: number; changes: number } {
    const { lastInsertRowid, changes } = this.prepared(sql).run(...values);
    return { id: Number(lastInsertRowid), changes: Number(changes) };
  }

  /** All of `work` or none of it. It must not await. Inside another transaction, it joins that one. */
  transaction<T>(work: () => T): T {
    if (this.connection.isTransaction) return work();
    // Taking the write lock at once waits for other writers; upgrading a read would fail instead.
    this.connection.exec("BEGIN IMMEDIATE");
    try {
      const result = work();
      this.connection.exec("COMMIT");
      return result;
    } finally {
      if (this.connection.isTransaction) this.connection.exec("ROLLBACK");
    }
  }

  /** Runs `work` on each item, in many short transactions, so that the core answers and others write in between. */
  async inSlices<T>(items: Iterable<T>, work: (item: T) => void): Promise<void> {
    const rest = items[Symbol.iterator]();
    for (let next = rest.next(); !next.done; await breathe())
      this.transaction(() => {
        const end = performance.now() + SLICE_MS;
        for (; !next.done && performance.now() < end; next = rest.next()) work(next.value);
      });
  }

  /** Makes a function of one number callable from SQL. */
  define(name: string, work: (value: number) => number): void {
    this.connection.function(name, work);
  }

  fact<T>(name: string): T | undefined {
    const [json] = this.column<string>("SELECT value FROM facts WHERE name = ?", name);
    return json === undefined ? undefined : (JSON.parse(json) as T);
  }

  setFact(name: string, value: unknown): void {
    this.run("INSERT OR REPLACE INTO facts VALUES (?, ?)", name, JSON.stringify(value));
  }

  /** Changes whenever another process has written. */
  get outsideVersion(): number {
    return this.number("PRAGMA data_version");
  }

  /** Gives free pages back to the disk, a step at a time. Removing leaves them, and so does merging a keyword index. */
  async shrink(): Promise<void> {
    if (!this.number("PRAGMA auto_vacuum")) return;
    for (; this.number("PRAGMA freelist_count") > SPARE_PAGES; await breathe())
      this.connection.exec(`PRAGMA incremental_vacuum(${PAGES_PER_STEP})`);
  }

  /** Empties the write-ahead log, which still holds whatever has just been deleted. */
  emptyLog(): void {
    this.connection.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  }

  close(): void {
    this.connection.close();
  }

  private prepared(sql: string) {
    if (!this.statements.has(sql)) this.statements.set(sql, this.connection.prepare(sql));
    return this.statements.get(sql)!;
  }

  /** Of two processes that open a new library at once, SQLite refuses one instead of making it wait. */
  private useLog(): void {
    for (const deadline = Date.now() + BUSY_TIMEOUT_MS; ;)
      try {
        // For `shrink`. It can only be chosen while the file is empty.
        if (!this.number("PRAGMA page_count")) this.connection.exec("PRAGMA auto_vacuum = INCREMENTAL");
        return this.connection.exec("PRAGMA journal_mode = WAL");
      } catch (error) {
        if (!/database is locked/.test(messageOf(error)) || Date.now() > deadline) throw error;
      }
  }

  private schemaVersion(): number {
    return this.number("PRAGMA user_version");
  }

  private refuseNewer(path: string): void {
    if (this.schemaVersion() <= migrations.length) return;
    this.connection.close();
    throw new LecternError(
      "unavailable",
      `The library ${path} was written by a newer Lectern. Update Lectern to open it.`,
    );
  }

  private migrate(): void {
    for (const migration of migrations.slice(this.schemaVersion())) this.connection.exec(migration);
    this.connection.exec(`PRAGMA user_version = ${migrations.length}`);
  }
}
