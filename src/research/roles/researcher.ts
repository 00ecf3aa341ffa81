import * as z from "zod";
import { closestSentences } from "../../agent/citations/closest.js";
import { mentions, namesIn } from "../../agent/citations/names.js";
import { termsOf } from "../../agent/citations/terms.js";
import { labelOf, type Numbered, type Piece, shown } from "../../agent/evidence.js";
import { libraryTools } from "../../agent/library-tools.js";
import { fitting } from "../../agent/loop/budget.js";
import { runLoop } from "../../agent/loop/loop.js";
import type { ModelRun } from "../../agent/loop/model-call.js";
import { inLanguageOf } from "../../agent/prompt.js";
import type { NamedFile, Reading } from "../../agent/reading.js";
import { oneLine } from "../../base/text/sentences.js";
import { repeats, shareIn, wordsLacking } from "../wording.js";
import { consultFor, type Work } from "./role.js";

export interface Inquiry {
  question: string;
  /** The first search's. */
  query: string;
  /** What the question asks beyond the report's subject, which any passage on that subject would seem to answer. */
  aspect?: string;
  /** Whole passages for the first search to bring. Without it, as little as will do. */
  breadth?: number;
  /** The first search is made in each of these. */
  compared?: NamedFile[];
  searches: number;
}

/** What the researcher hands on. */
export interface Dossier {
  passages: Numbered[];
  /** Their unbroken stretches. */
  pieces: Piece[];
  /** No search found them: they only open the file, and are not to be quoted as an answer. */
  isGuess: boolean;
  /** What it looked for in vain. */
  gaps: string[];
}

/** Small models lose the middle of more than this, whatever their context. */
const MOST_EVIDENCE_TOKENS = 1800;
/** Among so few files, each is heard: they are there to be compared. */
const MOST_COMPARED_FILES = 6;

export function comparedFiles(reading: Reading): NamedFile[] {
  const files = reading.files();
  return files.length > 1 && files.length <= MOST_COMPARED_FILES ? files : [];
}

const OPENING_PASSAGES = 2;
const MOST_TOKENS = 50;
const TOOL_STEPS = 3;

/** So that a poor query costs little. */
const FOLLOW_UP_PASSAGES = 2;

/** Asked for a question, a small model repeats the one that it was given. */
const reply = z.object({ look_up: z.string().max(80) });

/** Searches, asks what is missing, and searches for that, until nothing new comes or the budget is spent. */
export const investigate = (run: Work, reading: Reading, inquiry: Inquiry): Promise<Dossier> =>
  new Researcher(run, reading, inquiry).finish();

class Researcher {
  private passages: Numbered[] = [];
  private guessed = 0;
  private readonly asked: string[] = [];
  /** The model's queries, and whether the search for each found anything on its subject. */
  private readonly wanted = new Map<string, boolean>();

  constructor(
    private readonly run: Work,
    private readonly reading: Reading,
    private readonly inquiry: Inquiry,
  ) {}

  async finish(): Promise<Dossier> {
    await this.begin();
    await this.checkAspect();
    let ending: string | undefined;
    for (let made = 1; made < this.inquiry.searches && !ending; made++) ending = await this.goOn();
    if (this.inquiry.searches > 1)
      this.run.recorder.decide("stop-searching", ending ?? "The budget of searches was spent.");
    return {
      passages: this.passages,
      pieces: this.pieces,
      isGuess: this.guessed >= this.passages.length,
      gaps: this.gaps(),
    };
  }

  private get pieces(): Piece[] {
    return this.reading.evidence.pieces.filter(({ sources }) =>
      this.passages.some(({ passage }) => passage === sources[0]?.passage),
    );
  }

  private get text(): string {
    return this.passages.map(shown).join("\n");
  }

  private async begin(): Promise<void> {
    const { reading, run } = this;
    const { query, breadth, compared = [] } = this.inquiry;
    for (const file of compared)
      await this.search(query, "app", breadth && Math.ceil(breadth / compared.length), file);
    if (!compared.length) await this.search(query, "app", breadth);
    // A question put to one file is often about the file itself, in words that it lacks. A weak model would make it up.
    if (!this.passages.length && reading.isOneFile && run.model?.info.tools) {
      reading.evidence.add(reading.passagesOf(reading.files()[0]!).slice(0, OPENING_PASSAGES));
      this.keep(reading.evidence.pieces.flatMap(({ sources }) => sources));
      this.guessed = this.passages.length;
    }
  }

  /** Passages with no word of the aspect may say it in other words, but not if the library has nothing on it. */
  private async checkAspect(): Promise<void> {
    const { aspect } = this.inquiry;
    const { passages } = this;
    if (!aspect || !passages.length || shareIn(aspect, this.text) > 0) return;
    this.passages = (await this.search(aspect, "app", 1)) ? passages : [];
  }

  /** One more round. Returns why there should be no other, if so. */
  private async goOn(): Promise<string | undefined> {
    const { model } = this.run;
    const before = this.passages.length;
    if (!before && !model?.info.tools) return "The search found nothing on the subject.";
    const wanted = model && (await this.whatIsMissing({ ...this.run, model }));
    if (wanted === "") return "Nothing is missing.";
    if (wanted && this.isNew(wanted)) {
      // A name out of the passages only says where to look, and not for what.
      const isPointer = !wordsLacking(wanted, this.text).length;
      const query = isPointer ? [wanted, ...this.lacking()].join(" ") : wanted;
      const isFound = await this.search(query, "model", FOLLOW_UP_PASSAGES);
      this.asked.push(wanted);
      if (!isPointer) this.wanted.set(wanted, isFound);
      if (this.passages.length === before && model.info.tools)
        await this.lookWithTools({ ...this.run, model }, wanted);
    } else {
      // A weak model asks for what it has asked before.
      const lead = this.ownLead();
      if (lead && this.isNew(lead)) await this.search(lead, "app", FOLLOW_UP_PASSAGES);
    }
    return this.passages.length > before ? undefined : "The search brought nothing new.";
  }

  private isNew(query: string): boolean {
    return !this.asked.some((earlier) => repeats(query, earlier) && shareIn(earlier, query) > 0.6);
  }

  /** The sentence that comes closest to the question. */
  private get closest(): string {
    return closestSentences(this.pieces, this.inquiry.query, 1)[0]?.text ?? "";
  }

  /** The words of the question that it lacks. */
  private lacking(): string[] {
    return wordsLacking(this.inquiry.query, this.closest);
  }

  /** Those words, with what it names besides. */
  private ownLead(): string | undefined {
    const { query } = this.inquiry;
    const names = namesIn(this.closest).filter(({ text, opening }) => !opening && !mentions(query, text));
    const lacking = this.lacking();
    // A word by itself would find anything.
    const isTelling =
      this.passages.length > 0 &&
      lacking.length > 0 &&
      (names.length > 0 || wordsLacking(query, this.text).length > 1);
    return isTelling ? [...lacking, ...new Set(names.map(({ text }) => text))].join(" ") : undefined;
  }

  /** Empty if nothing is. Undefined if the reply cannot be read. */
  private async whatIsMissing(run: ModelRun): Promise<string | undefined> {
    const { question } = this.inquiry;
    const written = await consultFor(run, reply, {
      purpose: "find-gaps",
      passages: this.passages,
      instruction:
        `Question: ${question}\nWhat do the passages not tell that the answer needs? ` +
        `Give the name or the few keywords to look up next, or "" if nothing is missing. ` +
        `Reply as JSON: {"look_up":"…"} ${inLanguageOf(question)}`,
      maxTokens: MOST_TOKENS,
    });
    const wanted = reply.safeParse(written).data?.look_up;
    return wanted && (/[\p{L}\d]/u.test(wanted) ? oneLine(wanted) : undefined);
  }

  /** A model that can call tools may search in other words, and read on in a file. Only what it reads is kept. */
  private async lookWithTools(run: ModelRun, wanted: string): Promise<void> {
    const { pieces } = this.reading.evidence;
    const known = pieces.length;
    const seen = [...new Set(this.passages.map(labelOf))].join(", ");
    const content = `Find: ${wanted}\nA search in these words found nothing new.${seen && ` Seen so far: ${seen}`}`;
    await runLoop(
      { ...run, settings: { ...run.settings, maxSteps: Math.min(TOOL_STEPS, run.settings.maxSteps) } },
      {
        system: 'Use the tools to find this in the documents. Then reply only "Done".',
        tools: libraryTools(this.reading),
        think: false,
        opening: () => ({ messages: [{ role: "user", content }], leftOut: [] }),
      },
    );
    if (this.keep(pieces.slice(known).flatMap(({ sources }) => sources))) this.wanted.delete(wanted);
  }

  /** Returns whether it found anything on the query's subject. Nothing else is kept. */
  private async search(query: string, by: "app" | "model", topK?: number, file?: NamedFile) {
    const { reading } = this;
    this.asked.push(query);
    reading.onTopic = false;
    const found = await reading.search(query, by, { topK, within: file });
    if (!reading.onTopic) return false;
    // A passage that an earlier search found beside the point is not new to the evidence, but is to the dossier.
    const firstSeen = ({ n }: Numbered) =>
      reading.evidence.pieces.flatMap(({ sources }) => sources.filter((source) => source.n === n));
    this.keep(found.flatMap(firstSeen));
    return true;
  }

  /** Returns whether any was new, and had room. */
  private keep(found: Numbered[]): boolean {
    const before = this.passages.length;
    const all = new Map([...this.passages, ...found].map((numbered) => [numbered.passage, numbered]));
    this.passages = fitting([...all.values()], shown, MOST_EVIDENCE_TOKENS);
    return this.passages.length > before;
  }

  /** A query stays open if nothing on its subject was found, or the passages lack most of what it adds. */
  private gaps(): string[] {
    const given = new Set(termsOf(this.inquiry.query));
    const added = (text: string) => new Set(termsOf(text).filter((term) => !given.has(term))).size;
    return [...this.wanted]
      .filter(
        ([wanted, isFound]) =>
          !isFound || added(wordsLacking(wanted, this.text).join(" ")) * 2 > added(wanted),
      )
      .map(([wanted]) => wanted);
  }
}
