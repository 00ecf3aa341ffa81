import { namesAmong } from "../base/paths.js";
import { splitSentences } from "../base/text/sentences.js";
import { GAP, type Passage } from "../search/result.js";

export interface Numbered {
  n: number;
  passage: Passage;
  /** Its file's, with the folders that tell it from another of that name, such as 2023/report.pdf. */
  name: string;
}

/** An unbroken stretch of a passage, or a tool's result, that a sentence can rest on. */
export interface Piece {
  text: string;
  /** The passage. For a computed result, those that it was computed from. */
  sources: Numbered[];
  /** The lines above a table's rows. */
  head: string;
  /** For a computed result, the words of each source. */
  inputs?: Piece[];
}

/** Search joins no more neighbours than this into one passage. */
const NEIGHBOURS = 20;

const mayOverlap = (a: Passage, b: Passage) =>
  Math.abs(a.id - b.id) <= NEIGHBOURS && a.page === b.page && a.path === b.path;

/** All that the model has been shown for one answer. A passage keeps its number however often it is found. */
export class Evidence {
  readonly pieces: Piece[] = [];
  /** The files whose words a prompt or the answer may hold. */
  readonly files = new Set<string>();
  private readonly numbers = new Map<number, number>();
  private readonly tableIds = new Map<string, number>();

  constructor(private readonly headOf: (passageId: number) => string = () => "") {}

  /** `isNew` is false for a passage whose every word was here before. */
  add(passages: Passage[]): (Numbered & { isNew: boolean })[] {
    for (const { path } of passages) this.files.add(path);
    const nameOf = namesAmong([...this.files]);
    return passages.map((passage) => {
      const n = this.numbers.get(passage.id) ?? this.numbers.size + 1;
      this.numbers.set(passage.id, n);
      const numbered = { n, passage, name: nameOf(passage.path) };
      const known = this.pieces.filter(
        ({ sources: [source] }) => source && mayOverlap(source.passage, passage),
      );
      // A table's head is gathered from several lines of the document, and repeated above rows that lie further down.
      const head = this.headOf(passage.id);
      const body = passage.text.startsWith(head) ? passage.text.slice(head.length) : passage.text;
      const texts = [...(body === passage.text ? [] : head.split("\n")), ...body.split(GAP)].map((text) =>
        text.trim(),
      );
      const isKnown = (text: string) => known.some((piece) => piece.text.includes(text));
      const fresh = texts.filter((text) => text && !isKnown(text));
      this.pieces.push(...fresh.map((text) => ({ text, head, sources: [numbered] })));
      return { ...numbered, isNew: fresh.length > 0 };
    });
  }

  /**
   * For one prompt: each passage less what it shares with one before it. Rows keep their table's head, and a sentence
   * that the document itself repeats nearby stays. `textOf` gives the text of stored passages.
   */
  withoutRepeats(all: Numbered[], textOf: (ids: number[]) => string): Numbered[] {
    return all.flatMap((numbered, i) => {
      const { passage } = numbered;
      const earlier = all.slice(0, i).filter((other) => mayOverlap(other.passage, passage));
      if (!earlier.length) return numbered;
      const head = this.headOf(passage.id);
      const top = head && passage.text.startsWith(head) ? `${head}\n` : "";
      const seen = new Set(
        earlier.flatMap((other) => splitSentences(other.passage.text)).map((text) => text.trim()),
      );
      const nearby = Array.from({ length: 3 * NEIGHBOURS }, (_, step) => passage.id - NEIGHBOURS + step);
      const isShared = (sentence: string) =>
        seen.has(sentence) && textOf(nearby).split(sentence).length === 2;
      const stretches = splitSentences(passage.text.slice(top.length))
        .map((sentence) => (isShared(sentence.trim()) ? GAP : sentence))
        .join("")
        .split(/(?<=^|\n)…(?=\n|$)/)
        .map((stretch) => stretch.trim())
        .filter(Boolean);
      return stretches.length
        ? { ...numbered, passage: { ...passage, text: top + stretches.join(GAP) } }
        : [];
    });
  }

  get hasTables(): boolean {
    return this.tableIds.size > 0;
  }

  /** A whole table, which no passage holds. It is cited by its rows, and quoted by its header. Returns its number. */
  addTable(table: Pick<Passage, "path" | "sheet" | "rows" | "text">): number {
    const key = JSON.stringify(table);
    // No passage has such an id, nor is it next to another's.
    if (!this.tableIds.has(key)) this.tableIds.set(key, -2 * NEIGHBOURS * (this.tableIds.size + 1));
    return this.add([{ ...table, id: this.tableIds.get(key)!, page: null, score: 1 }])[0]!.n;
  }

  /**
   * For a tool that computes: a sentence that rests on its result cites the passages with these numbers.
   * `head` says what its lines are about.
   */
  addComputed(text: string, numbers: number[], head = ""): void {
    const isOwn = (n: number) => (piece: Piece) => piece.sources[0]?.n === n && !piece.inputs;
    const inputs = numbers.flatMap((n) => this.pieces.findLast(isOwn(n)) ?? []);
    this.pieces.push({ text, sources: inputs.flatMap(({ sources }) => sources), head, inputs });
  }
}

export function labelOf({ name, passage: { page, slide, sheet } }: Numbered): string {
  return [name, page && `p.${page}`, slide && `slide ${slide}`, sheet].filter(Boolean).join(" ");
}

/** A document must not be able to spell a chat template's own tokens. */
export const plain = (text: string) => text.replaceAll("<|", "< |");

/** A passage as a model reads it. */
export const shown = (numbered: Numbered): string => {
  const { n, passage } = numbered;
  return plain(
    `[${n}] ${[labelOf(numbered), passage.headings?.at(-1)].filter(Boolean).join(": ")}\n${passage.text}`,
  );
};
