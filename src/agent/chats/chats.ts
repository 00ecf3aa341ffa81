import { LecternError } from "../../base/errors.js";
import { fold } from "../../base/text/words.js";
import type { Store } from "../../store/store.js";
import type { Chat, ChatSummary, Turn } from "../answer.js";
import { clipped } from "../loop/budget.js";
import { SeenFiles } from "./seen-files.js";

const TITLE_TOKENS = 24;
const EXCERPT_CHARACTERS = 140;

/** A turn, with the running summary as it was when the turn was asked. */
export interface SavedTurn {
  turn: Turn;
  summary: string;
  /** How many of the chat's first turns the summary stands for. */
  folded: number;
}

/** The saved chats. */
export class Chats {
  readonly seen: SeenFiles;

  constructor(private readonly store: Store) {
    this.seen = new SeenFiles(store, "turn");
  }

  /** The latest first. */
  list(): ChatSummary[] {
    return this.store.db.all("SELECT * FROM chats ORDER BY updatedAt DESC");
  }

  /** Those that hold every word of the query, each with the line that has the first. */
  search(query: string): (ChatSummary & { excerpt?: string })[] {
    const words = fold(query).split(/\s+/).filter(Boolean);
    const sql = "SELECT (turn ->> 'question') || char(10) || (turn ->> 'answer') FROM turns WHERE chatId = ?";
    return this.list().flatMap((chat) => {
      const text = this.store.db.column<string>(sql, chat.id).join("\n");
      const folded = fold(`${chat.title}\n${text}`);
      if (!words.every((word) => folded.includes(word))) return [];
      const line = text.split("\n").find((line) => fold(line).includes(words[0] ?? ""));
      const start = Math.max(0, fold(line ?? "").indexOf(words[0] ?? "") - EXCERPT_CHARACTERS / 4);
      return { ...chat, excerpt: line?.slice(start, start + EXCERPT_CHARACTERS) };
    });
  }

  summaryOf(id: string): ChatSummary {
    const chat = this.store.db.get<ChatSummary>("SELECT * FROM chats WHERE id = ?", id);
    if (chat) return { ...chat };
    throw new LecternError("not-found", `There is no chat ${id}. "lectern chats" lists them.`);
  }

  /** Its citations say whether their files have changed since. */
  get(id: string): Chat {
    return { ...this.summaryOf(id), turns: this.turnsOf(id).map(({ turn }) => this.withChanges(turn)) };
  }

  /** Oldest first. */
  turnsOf(chatId: string): SavedTurn[] {
    this.summaryOf(chatId);
    const sql = "SELECT turn, summary, folded FROM turns WHERE chatId = ? ORDER BY position";
    const rows = this.store.db.all<Omit<SavedTurn, "turn"> & { turn: string }>(sql, chatId);
    return rows.map((row) => ({ ...row, turn: JSON.parse(row.turn) as Turn }));
  }

  turn(id: string): Turn {
    const [json] = this.store.db.column<string>("SELECT turn FROM turns WHERE id = ?", id);
    if (json) return JSON.parse(json) as Turn;
    throw new LecternError(
      "not-found",
      `There is no turn ${id}. It may have been replaced; open its chat again.`,
    );
  }

  /** Starts the turn's chat if this is its first. `files` says for each path whether its words were used. */
  add({ turn, summary, folded }: SavedTurn, files: Map<string, boolean>): void {
    const { db } = this.store;
    db.run(
      "INSERT INTO chats VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET updatedAt = ?4",
      turn.chatId,
      clipped(turn.question.replace(/\s+/g, " "), TITLE_TOKENS),
      turn.askedAt,
      Date.now(),
    );
    const sql = "INSERT INTO turns (id, chatId, summary, folded, turn) VALUES (?, ?, ?, ?, ?)";
    db.run(sql, turn.id, turn.chatId, summary, folded, JSON.stringify(turn));
    this.seen.add(turn.id, files);
  }

  update({ turn, summary, folded }: SavedTurn): void {
    const sql = "UPDATE turns SET turn = ?, summary = ?, folded = ? WHERE id = ?";
    this.store.db.run(sql, JSON.stringify(turn), summary, folded, turn.id);
  }

  /** Deletes a turn and those after it in its chat. */
  deleteFrom({ id, chatId }: Turn): void {
    const sql =
      "DELETE FROM turns WHERE chatId = ? AND position >= (SELECT position FROM turns WHERE id = ?)";
    this.store.db.run(sql, chatId, id);
  }

  rename(id: string, title: string): ChatSummary {
    this.store.db.run("UPDATE chats SET title = ? WHERE id = ?", title, id);
    return this.summaryOf(id);
  }

  delete(id: string): void {
    this.store.db.run("DELETE FROM chats WHERE id = ?", this.summaryOf(id).id);
    this.store.db.emptyLog();
  }

  withChanges(turn: Turn): Turn {
    return { ...turn, citations: turn.citations.map((citation) => this.seen.checked(turn.id, citation)) };
  }

  /** The file that the latest answer with sources cited first, under today's name, if it is still there. */
  focusOf(saved: SavedTurn[]): string | undefined {
    const last = saved.findLast(({ turn }) => turn.citations.length)?.turn;
    if (!last) return undefined;
    const [opening] = last.sentences.flatMap(({ citations }) => citations);
    const cited = last.citations.find(({ n }) => n === opening) ?? last.citations[0]!;
    const { path, changed } = this.seen.checked(last.id, cited);
    return changed === "removed" ? undefined : path;
  }
}
