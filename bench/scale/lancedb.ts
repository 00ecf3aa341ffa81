import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { signed, unit } from "../../src/store/vector-math.js";
import type { Space, Vectors } from "../../src/store/vectors.js";

interface Table {
  vectorSearch(vector: number[]): {
    distanceType(type: "cosine"): { limit(count: number): { toArray(): Promise<unknown[]> } };
  };
}

interface LanceDb {
  connect(folder: string): Promise<{ createTable(name: string, rows: object[]): Promise<Table> }>;
}

/**
 * Runs `use` with a search of the same vectors in LanceDB, loaded from `project`. As the peer has it, the table has
 * no index, so the search is exact. Unlike there, it is written at once and holds no text, which both favour LanceDB.
 */
export async function withLanceDb<T>(
  project: string,
  { vectors, space }: { vectors: Vectors; space: Space },
  use: (nearest: (query: Float32Array, limit: number) => Promise<unknown>) => Promise<T>,
): Promise<T> {
  process.env.LANCEDB_LOG = "error";
  const lancedb = createRequire(resolve(project, "package.json"))("@lancedb/lancedb") as LanceDb;
  const folder = mkdtempSync(join(tmpdir(), "lectern-lancedb-"));
  try {
    const rows = vectors
      .after(space, 0, -1)
      .map(({ id, vector }) => ({ id, vector: Array.from(unit(new Float32Array(signed(vector)))) }));
    const table = await (await lancedb.connect(folder)).createTable("passages", rows.splice(0));
    return await use((query, limit) =>
      table.vectorSearch(Array.from(query)).distanceType("cosine").limit(limit).toArray(),
    );
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
