import { basename } from "node:path";
import * as z from "zod";
import { namesAmong } from "../../base/paths.js";
import { clipped } from "../../agent/loop/budget.js";
import type { ModelRun } from "../../agent/loop/model-call.js";
import { inLanguageOf } from "../../agent/prompt.js";
import type { NamedFile, Reading } from "../../agent/reading.js";
import { oneLine } from "../../base/text/sentences.js";
import { linesOfBlock } from "../../documents/document.js";
import type { Store } from "../../store/store.js";
import { storedDocument } from "../../store/stored-document.js";
import { phrasesFor } from "../report/phrases.js";
import type { Heading, Statement } from "../research.js";
import { extracts } from "../statements.js";
import { subjectOf, withoutRepeats } from "../wording.js";
import { comparedFiles } from "./researcher.js";
import { consultFor, type Work } from "./role.js";

const SURVEYED = 8;
const GLIMPSE_TOKENS = 60;
const MOST_SECTIONS = 5;
const MOST_TOKENS = 320;
const TITLE_TOKENS = 30;

const entry = z.object({ heading: z.string().min(2).max(60), question: z.string().min(4).max(160) });
const reply = z.object({ sections: z.array(entry).min(3).max(MOST_SECTIONS) });
/** A reply that was cut off, or that follows its schema loosely, still has whole entries. */
const usable = z.object({ sections: z.array(entry.optional().catch(undefined)) });

/** Drafts an outline from a glance at what the documents have on the topic. */
export async function plan(store: Store, run: Work, reading: Reading, topic: string): Promise<Heading[]> {
  const { model, recorder } = run;
  const survey = await reading.search(subjectOf(topic), "app", { topK: SURVEYED });
  const contents = comparedFiles(reading).map((file) => contentsOf(store, reading, file));
  const sentences = extracts(reading.evidence.pieces, subjectOf(topic), { most: SURVEYED, spread: true });
  const glimpses = [
    ...contents.map(({ name, headings }) => [name, ...fullestFirst(headings)].join("; ")),
    ...(sentences.length ? sentences : survey.map(({ passage }) => passage)).map(({ text }) => text),
  ];
  const drafted = model ? await draft({ ...run, model }, topic, glimpses) : [];
  if (drafted.length > 1) return drafted;
  recorder.decide(
    "outline-from-documents",
    model ? "The model gave no usable outline." : "There is no model.",
  );
  const shared = sharedHeadings(contents.map(({ headings }) => headings));
  return shared.length > 1 ? shared : bySource(topic, reading.onTopic ? sentences : []);
}

/** A file's headings in order, each with the length of the text directly under it. */
type Headings = Map<string, number>;

function contentsOf(store: Store, reading: Reading, file: NamedFile): { name: string; headings: Headings } {
  reading.evidence.files.add(file.path);
  const headings: Headings = new Map();
  let heading: string | undefined;
  for (const block of storedDocument(store, file.path).blocks)
    if (block.kind === "heading") heading = block.text;
    else if (heading && heading !== file.title)
      headings.set(heading, (headings.get(heading) ?? 0) + linesOfBlock(block).join().length);
  return { name: file.name, headings };
}

const fullestFirst = (headings: Headings) =>
  [...headings].sort((a, b) => b[1] - a[1]).map(([heading]) => heading);

async function draft(run: ModelRun, topic: string, seen: string[]): Promise<Heading[]> {
  const glimpses = seen.map((text) => `- ${clipped(oneLine(text), GLIMPSE_TOKENS)}`);
  const written = await consultFor(run, reply, {
    purpose: "plan",
    instruction:
      `Excerpts from the documents:\n${glimpses.join("\n")}\n\nRequest: ${topic}\n` +
      `Plan a report for this request, in 3 to ${MOST_SECTIONS} sections, each on a different aspect of its subject. ` +
      "Give each a short heading, and one question that names the subject. No introduction or conclusion. " +
      `Reply as JSON: {"sections":[{"heading":"…","question":"…"}]} ${inLanguageOf(topic)}`,
    maxTokens: MOST_TOKENS,
  });
  const entries = (usable.safeParse(written).data?.sections ?? [])
    .flatMap((each) => each ?? [])
    .map(({ heading, question }) => ({
      heading: oneLine(heading).replace(/^(?:section )?\d{1,2}[.:)、] */i, ""),
      question: oneLine(question),
    }))
    .filter(({ heading, question }) => /\p{L}/u.test(heading) && /\p{L}/u.test(question));
  const distinct = entries.filter(
    ({ heading }, i) => entries.findIndex((other) => other.heading === heading) === i,
  );
  return withoutRepeats(distinct, ({ question }) => question).slice(0, MOST_SECTIONS);
}

/** Documents of one kind, such as annual reports, are compared under the headings that most of them have. */
function sharedHeadings(documents: Headings[]): Heading[] {
  const shared: Headings = new Map();
  for (const heading of documents.flatMap((own) => [...own.keys()])) {
    const lengths = documents.flatMap((own) => own.get(heading) ?? []);
    if (lengths.length * 2 > documents.length) shared.set(heading, Math.min(...lengths));
  }
  const fullest = fullestFirst(shared).slice(0, MOST_SECTIONS);
  return [...shared.keys()]
    .filter((heading) => fullest.includes(heading))
    .map((heading) => clipped(oneLine(heading), TITLE_TOKENS))
    .map((heading) => ({ heading, question: heading }));
}

/** The topic as a whole, then what each of the likeliest documents has on it. */
function bySource(topic: string, sentences: Statement[]): Heading[] {
  const titles = new Map(
    sentences.flatMap(({ sources }) => sources).map(({ path, title }) => [path, title ?? basename(path)]),
  );
  const isShared = (title: string) => [...titles.values()].filter((other) => other === title).length > 1;
  const nameOf = namesAmong([...titles.keys()]);
  const question = subjectOf(topic);
  const sources = [...titles].map(([path, title]) => ({
    heading: isShared(title) ? nameOf(path) : clipped(oneLine(title), TITLE_TOKENS),
    question,
    path,
  }));
  const overview = { heading: phrasesFor(topic).overview, question };
  return [overview, ...(sources.length > 1 ? sources : [])].slice(0, MOST_SECTIONS + 1);
}
