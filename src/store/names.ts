import { basename, dirname, parse } from "node:path";
import { nameWordsOf } from "../base/text/names.js";
import type { Database } from "./database.js";

/** Each field is folded words, joined by spaces. */
export interface NamedFile {
  path: string;
  contentId: number;
  /** The file's own name, without its extension. */
  name: string;
  title: string;
  /** Its folder, its author and, for a long document, the opening, where a cover names the company and year. */
  about: string;
  passageCount: number;
}

/** From this many passages a document is long: most of them no longer say what it is about. */
export const LONG_DOCUMENT_PASSAGES = 20;
const OPENING_CHARACTERS = 1000;

/** Nobody says the end of "Mercury (planet)". */
export const withoutQualifier = (title: string): string => title.replace(/[(（][^()（）]*[)）]$/, "");

const words = (...texts: (string | null)[]) => nameWordsOf(texts.join(" ")).join(" ");
const anyOf = (words: string[]) => words.map((word) => `"${word}"`).join(" OR ");

/** Finds searchable files by what a question may call them. */
export class Names {
  constructor(private readonly db: Database) {}

  /** Call it whenever a path's content changes, with null once it has none. */
  update(path: string, contentId: number | null): void {
    this.db.run("DELETE FROM names WHERE path = ?", path);
    if (!contentId) return;
    const { title, author, passageCount } = this.db.get<{
      title: string | null;
      author: string | null;
      passageCount: number;
    }>("SELECT title, author, passageCount FROM contents WHERE id = ?", contentId)!;
    const first =
      passageCount < LONG_DOCUMENT_PASSAGES
        ? []
        : this.db.column<string>(
            "SELECT head || ' ' || body FROM passages WHERE contentId = ? ORDER BY id LIMIT 6",
            contentId,
          );
    const about = words(basename(dirname(path)), author, first.join(" ").slice(0, OPENING_CHARACTERS));
    this.db.run(
      "INSERT INTO names (path, name, title, about) VALUES (?, ?, ?, ?)",
      path,
      words(parse(path).name),
      words(withoutQualifier(title ?? "")),
      about,
    );
  }

  /** The files that have the most and the rarest of these words, from `nameWordsOf`. */
  search(words: string[], limit: number, fields = "name title about"): NamedFile[] {
    if (!words.length) return [];
    const best =
      "SELECT rowid FROM nameWords WHERE nameWords MATCH ? ORDER BY bm25(nameWords, 4, 3, 1), rowid LIMIT ?";
    return this.db.all(`${NAMED} WHERE names.id IN (${best})`, `{${fields}}: (${anyOf(words)})`, limit);
  }

  /** Leaves out the words that more than `most` files have: each of those files would be scored, to no purpose. */
  rare(words: string[], most: number): string[] {
    if (this.db.number("SELECT sum(searchable) FROM fileTotals") <= most) return words;
    const beyond = "SELECT 1 FROM nameWords WHERE nameWords MATCH ? LIMIT 1 OFFSET ?";
    return words.filter((word) => !this.db.get(beyond, anyOf([word]), most));
  }

  of(path: string): NamedFile | undefined {
    return this.db.get(`${NAMED} WHERE path = ?`, path);
  }
}

const NAMED = `SELECT path, contentId, name, names.title, about, passageCount
  FROM names JOIN files USING (path) JOIN contents ON contents.id = contentId`;
