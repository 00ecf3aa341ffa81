import { DatabaseSync } from "@photostructure/sqlite";

/**
 * Takes a lock between processes and returns its release, or undefined if another holds it.
 * It is the system's lock on an empty SQLite file, so it dies with its process however that ends.
 */
export function tryLock(path: string): (() => void) | undefined {
  const file = new DatabaseSync(path);
  try {
    file.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    return () => file.close();
  } catch (error) {
    file.close();
    if (/database is locked/.test(String(error))) return undefined;
    throw error;
  }
}
