import {
  type Block,
  type Finding,
  type Line,
  type Project,
  type Reference,
  type Report,
  type Section,
  type Source,
  type Statement,
  statementsOf,
} from "../research.js";
import { namesAmong } from "../../base/paths.js";
import { repeats, withoutRepeats } from "../wording.js";
import { phrasesFor } from "./phrases.js";

/** One number for each page or other place, in the order in which they are first cited. */
class References {
  private readonly byPlace = new Map<string, Reference>();

  constructor(private readonly nameOf: (path: string) => string) {}

  get all(): Reference[] {
    return [...this.byPlace.values()];
  }

  lineOf({ text, sources }: Statement): Line {
    const quotes = new Map<number, string>();
    for (const source of sources) {
      const n = this.numberOf(source);
      if (!quotes.has(n)) quotes.set(n, source.quote);
    }
    const citations = [...quotes.keys()].sort((a, b) => a - b);
    return { text, citations, quotes: citations.map((n) => quotes.get(n)!) };
  }

  private numberOf(source: Source): number {
    const { path, page, slide, sheet, rows, headings } = source;
    const key = JSON.stringify([path, page ?? slide ?? [sheet, rows, headings?.at(-1)]]);
    if (!this.byPlace.has(key))
      this.byPlace.set(key, { ...source, name: this.nameOf(path), n: this.byPlace.size + 1 });
    return this.byPlace.get(key)!.n;
  }
}

/** Sections are written apart, so here a report loses what it would say twice. */
export function compose({ kind, topic }: Pick<Project, "kind" | "topic">, sections: Section[]): Report {
  const phrases = phrasesFor(topic);
  const sources = sections.flatMap(({ finding }) => statementsOf(finding)).flatMap(({ sources }) => sources);
  const nameOf = namesAmong(sources.map(({ path }) => path));
  const fileOf = ({ sources: [source] }: Statement) => source && nameOf(source.path);
  const references = new References(nameOf);
  const said: Statement[] = [];
  const isNew = (statement: Statement) =>
    kind === "table" ||
    !said.some(
      ({ text, sources }) => sources[0]?.path === statement.sources[0]?.path && repeats(statement.text, text),
    );
  const note = (text: string): Block => ({ type: "note", text });

  function blocksOf({ statements, comparisons, cleared, isGone }: Finding): Block[] {
    if (isGone) return [note(phrases.gone)];
    const blocks: Block[] = [];
    const compared = comparisons.filter((comparison) => comparison.statements.some(isNew));
    const isCompared = ({ text, quoted }: Statement) =>
      quoted && compared.some((comparison) => comparison.statements.some((other) => other.text === text));
    const quotations = [...statements, ...compared.flatMap((each) => each.statements)].filter(
      ({ quoted }) => quoted,
    );
    const quotesSeveral = new Set(quotations.map(fileOf)).size > 1;
    const add = (statement: Statement) => {
      const [last, line] = [blocks.at(-1), references.lineOf(statement)];
      if (!statement.quoted && last?.type === "paragraph") last.lines.push(line);
      else if (!statement.quoted) blocks.push({ type: "paragraph", lines: [line] });
      else
        blocks.push({ type: "quotation", lines: [line], ...(quotesSeveral && { from: fileOf(statement) }) });
      said.push(statement);
    };
    for (const statement of statements) if (isNew(statement) && !isCompared(statement)) add(statement);
    for (const comparison of compared) {
      blocks.push(note(phrases[comparison.verdict]));
      comparison.statements.forEach(add);
    }
    if (cleared) blocks.push(note(phrases.cleared));
    if (blocks.length) return blocks;
    return [note(statements.length || comparisons.length ? phrases.nothingMore : phrases.notFound)];
  }

  const composed = sections.map(({ finding, ...heading }) => ({
    ...heading,
    blocks: finding && blocksOf(finding),
  }));
  // A document that is silent on the question leaves no gap in a report that others answer.
  const isAnswered = said.length > 0;
  const gaps = sections.flatMap(({ finding, path }) =>
    kind === "table" || (path && isAnswered) ? [] : (finding?.gaps ?? []),
  );
  const omissions = sections.flatMap(({ heading, finding }) =>
    kind === "report" && finding?.leftOut ? phrases.leftOut(heading, finding.leftOut) : [],
  );
  return {
    title: topic,
    sections: composed,
    gaps: [...withoutRepeats(gaps, String), ...omissions],
    citations: references.all,
  };
}
