import type { Store } from "../../store/store.js";
import { stepsOf } from "../../traces/recorder.js";
import type { Trace } from "../../traces/trace.js";
import type { Traces } from "../../traces/traces.js";
import type { ChatSummary, Sentence, Turn } from "../answer.js";
import type { Chats } from "./chats.js";

export const CLEARED = "[…]";

export interface Quoting {
  /** Those whose answers drew on the files. */
  chats: ChatSummary[];
  /** How many hold any of their words, if only as a candidate's. */
  traces: number;
}

/** The words of documents that live on in chats and traces. */
export class Quotations {
  constructor(
    private readonly store: Store,
    private readonly chats: Chats,
    private readonly traces: Traces,
  ) {}

  /** Call before files leave the library: it notes which of them were quoted under an earlier name. */
  of(paths: string[]): Quoting {
    const { sightings: turns, isMeant } = this.chats.seen.find(paths);
    const usedIn = turns.filter(({ used }) => used).map(({ id }) => id);
    const chatIds = new Set([...new Set(usedIn)].map((id) => this.chats.turn(id).chatId));
    const kept = this.store.db.column<string>("SELECT turnId FROM traces");
    const turnIds = new Set(turns.map(({ id }) => id));
    const imported = this.traces.imported().filter((trace) => pathsIn(trace).some(isMeant));
    return {
      chats: this.chats.list().filter(({ id }) => chatIds.has(id)),
      traces: kept.filter((id) => turnIds.has(id)).length + imported.length,
    };
  }

  /**
   * A model that has read a document may repeat it anywhere later in that chat. So from there on only the questions
   * stay, and the sentences that are matched to other files.
   */
  clear(paths: string[]): Quoting {
    const { db } = this.store;
    const quoting = this.of(paths);
    const { sightings: turns, isMeant } = this.chats.seen.find(paths);
    const usedIn = new Set(turns.filter(({ used }) => used).map(({ id }) => id));
    db.transaction(() => {
      for (const { id } of quoting.chats) {
        const saved = this.chats.turnsOf(id);
        for (const { turn } of saved.slice(saved.findIndex(({ turn }) => usedIn.has(turn.id)))) {
          this.chats.update({ turn: without(turn, isMeant), summary: "", folded: 0 });
          this.traces.delete(turn.traceId);
        }
      }
      const traceIds = turns.map(({ id }) => this.chats.turn(id).traceId);
      for (const id of [...new Set(traceIds), ...this.traces.imported().map(({ id }) => id)])
        clearTrace(this.traces, id, isMeant);
      this.chats.seen.forget(turns);
    });
    db.emptyLog();
    return quoting;
  }
}

/** Every file that a trace has words of. */
export const pathsIn = (trace: Pick<Trace, "files" | "steps">): string[] => [
  ...trace.files,
  ...stepsOf(trace, "search").flatMap(({ result }) => result.candidates.map(({ path }) => path)),
];

/** A trace whose model may have read the files goes. Any other only loses them as candidates. */
export function clearTrace(traces: Traces, id: string, isMeant: (path: string) => boolean): void {
  const trace = traces.find(id);
  if (!trace || !pathsIn(trace).some(isMeant)) return;
  if (trace.files.some(isMeant)) return traces.delete(id);
  for (const { result } of stepsOf(trace, "search"))
    result.candidates = result.candidates.filter(({ path }) => !isMeant(path));
  traces.save(trace);
}

function without(turn: Turn, isMeant: (path: string) => boolean): Turn {
  const gone = turn.citations.filter(({ path }) => isMeant(path)).map(({ n }) => n);
  const isKept = ({ supported, citations }: Sentence) =>
    supported && citations.length > 0 && !citations.some((n) => gone.includes(n));
  let answer = "";
  const sentences = turn.sentences.filter(isKept).map((sentence) => {
    const start = answer.length;
    answer += `${sentence.text} ${sentence.citations.map((n) => `[${n}]`).join("")} `;
    return { ...sentence, start, end: start + sentence.text.length };
  });
  const isWhole = sentences.length > 0 && sentences.length === turn.sentences.length;
  return {
    ...turn,
    answer: isWhole ? answer.trim() : answer + CLEARED,
    sentences,
    citations: turn.citations.map((citation) => {
      const { n, path, page } = citation;
      return gone.includes(n) ? { n, path, page, quote: "" } : citation;
    }),
    nearest: turn.nearest.filter(({ path }) => !isMeant(path)),
    thoughts: "",
  };
}
