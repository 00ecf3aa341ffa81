import { copyFileSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Random } from "../random.js";

const WORDS =
  `river bridge council budget harvest engine school winter market contract repair station garden ferry
  survey tenant invoice orchard signal museum quarry ledger clinic tunnel permit warehouse pension turbine meadow
  archive lantern auction reservoir workshop insurance timetable foundry vineyard lighthouse cellar`.split(
    /\s+/,
  );
const VERBS = ["needs", "delays", "funds", "replaces", "borders", "supplies", "records", "protects"];
/** The folder stays about this size, so that growth in memory is not the library's. */
const FILES = 100;
/** Long enough for the keyword indexes' backlog and for a rewrite of them. */
const LONG_PARAGRAPHS = 400;

/** A folder of notes that someone keeps changing. */
export class Notes {
  private readonly paths: string[] = [];
  private made = 0;

  constructor(
    readonly folder: string,
    private readonly random: Random,
  ) {
    this.write(join(folder, "long.md"), this.text(LONG_PARAGRAPHS));
    while (this.paths.length < FILES) this.create();
  }

  question(): string {
    return `What ${this.random.pick(VERBS)} the ${this.word()} of the ${this.word()}?`;
  }

  change(): void {
    const { random, paths } = this;
    const path = random.pick(paths);
    const edit = (path: string) => {
      const paragraphs = readFileSync(path, "utf8").split("\n\n");
      paragraphs[random.below(paragraphs.length)] = this.text(1);
      this.write(path, paragraphs.join("\n\n"));
    };
    const forget = () => paths.splice(paths.indexOf(path), 1);
    const roll = random.next();
    if (roll < 0.03) edit(join(this.folder, "long.md"));
    else if (roll < 0.5) edit(path);
    else if (roll < 0.65) renameSync(forget()[0]!, this.newPath());
    else if (paths.length > FILES) rmSync(forget()[0]!);
    else if (roll < 0.75) copyFileSync(path, this.newPath());
    else this.create();
  }

  private create(): void {
    this.write(this.newPath(), this.text(1 + this.random.below(8)));
  }

  private newPath(): string {
    const path = join(this.folder, `shelf ${this.random.below(5)}`, `note ${this.made++}.md`);
    mkdirSync(dirname(path), { recursive: true });
    this.paths.push(path);
    return path;
  }

  private write(path: string, text: string): void {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }

  private text(paragraphs: number): string {
    const { random } = this;
    const sentence = () =>
      `The ${this.word()} of the ${this.word()} ${random.pick(VERBS)} the ${this.word()} in ${1900 + random.below(125)}.`;
    return Array.from({ length: paragraphs }, () => Array.from({ length: 8 }, sentence).join(" ")).join(
      "\n\n",
    );
  }

  private word(): string {
    return WORDS[this.random.zipf(WORDS.length + 1)]!;
  }
}
