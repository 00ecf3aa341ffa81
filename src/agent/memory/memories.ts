import { LecternError } from "../../base/errors.js";
import { languageOf } from "../../base/text/language.js";
import type { Embedder } from "../../inference/embedder.js";
import type { Database } from "../../store/database.js";
import { cosine, quantize, signed, unit } from "../../store/vector-math.js";
import type { Memory } from "../answer.js";
import { shareKnown, termsOf } from "../citations/terms.js";
import { isPreference, subjectOf } from "./statements.js";

export interface Recalled {
  /** Those that hold for every answer. */
  preferences: string[];
  /** Those that bear on this question, the closest first. */
  facts: string[];
}

type Row = Memory & { embedder: string | null; vector: Uint8Array | null };

const MOST_RECALLED = 4;
const LEAST_COSINE = 0.3;
const LEAST_SHARE = 0.25;

/** What the user has said about themselves. */
export class Memories {
  constructor(
    private readonly db: Database,
    private readonly embedder: () => Embedder | undefined,
  ) {}

  /** The latest first. */
  all(): Memory[] {
    return this.db.all("SELECT id, text, createdAt FROM memories ORDER BY id DESC");
  }

  /** It takes the place of one that settled the same thing. */
  add(text: string): Memory {
    const same = this.all().find((memory) => subjectOf(memory.text) === subjectOf(text));
    if (same) return this.edit(same.id, text);
    const sql = "INSERT INTO memories (text, createdAt) VALUES (?, ?) RETURNING id, text, createdAt";
    return this.db.get<Memory>(sql, text, Date.now())!;
  }

  edit(id: number, text: string): Memory {
    const sql = "UPDATE memories SET text = ?, embedder = NULL WHERE id = ? RETURNING id, text, createdAt";
    return this.db.get<Memory>(sql, text, id) ?? missing(id);
  }

  delete(id: number): void {
    if (!this.db.run("DELETE FROM memories WHERE id = ?", id).changes) missing(id);
    this.db.emptyLog();
  }

  /** By meaning where the embedder works and knows the language, and by shared words. */
  async recall(question: string): Promise<Recalled> {
    const rows = this.db.all<Row>("SELECT * FROM memories ORDER BY id DESC");
    const facts = rows.filter(({ text }) => !isPreference(text));
    const cosines = facts.length ? await this.cosines(question, facts).catch(() => []) : [];
    const asked = new Set(termsOf(question));
    const closeness = ({ text }: Row, i: number) =>
      Math.max((cosines[i] ?? 0) / LEAST_COSINE, shareKnown([...termsOf(text), ""], asked) / LEAST_SHARE);
    const texts = (memories: { text: string }[]) => memories.slice(0, MOST_RECALLED).map(({ text }) => text);
    return {
      preferences: texts(rows.filter(({ text }) => isPreference(text))),
      facts: texts(
        facts
          .map((row, i) => ({ text: row.text, closeness: closeness(row, i) }))
          .filter(({ closeness }) => closeness >= 1)
          .sort((a, b) => b.closeness - a.closeness),
      ),
    };
  }

  private async cosines(question: string, rows: Row[]): Promise<number[]> {
    const embedder = this.embedder();
    if (!embedder || (!embedder.multilingual && languageOf(question) !== "en")) return [];
    for (const row of rows.filter((row) => row.embedder !== embedder.name)) {
      row.vector = quantize((await embedder.embed([row.text], "query"))[0]!);
      const sql = "UPDATE memories SET embedder = ?, vector = ? WHERE id = ? AND text = ?";
      this.db.run(sql, embedder.name, row.vector, row.id, row.text);
    }
    const asked = unit((await embedder.embed([question], "query"))[0]!);
    return rows.map(({ vector }) => (vector!.length === asked.length ? cosine(asked, signed(vector!)) : 0));
  }
}

function missing(id: number): never {
  throw new LecternError("not-found", `There is no memory ${id}. "lectern memory" lists them.`);
}
