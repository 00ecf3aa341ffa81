import { Reading } from "../agent/reading.js";
import type { Passage } from "../search/result.js";
import type { Scope } from "../search/scope.js";
import type { Finding, Heading } from "./research.js";
import { analyse } from "./roles/analyst.js";
import { comparedFiles, investigate } from "./roles/researcher.js";
import type { Work } from "./roles/role.js";
import { type Form, write, type Written } from "./roles/writer.js";
import { extracts } from "./statements.js";
import { shareIn, subjectOf, wordsLacking } from "./wording.js";

export type Library = ConstructorParameters<typeof Reading>[0];

export interface Assignment extends Heading {
  topic: string;
  scope: Scope;
  form: Form;
  searches: number;
}

export interface Outcome {
  finding: Finding;
  /** What the writer was given. */
  passages: Passage[];
  /** The files whose words a prompt or the finding may hold. */
  files: string[];
  notices: string[];
}

/** The decision with which each section's steps start. */
export const BEGIN_SECTION = "begin-section";

const BREADTH = 4;
/** Quotations stand in for a draft of which the reviewer leaves fewer than `least` sentences. */
const SENTENCES = { section: { least: 2, quoted: 4 }, answer: { least: 1, quoted: 2 } };

/** Takes one heading through the researcher, the analyst, the writer and the reviewer. It stores nothing. */
export async function researchSection(
  library: Library,
  run: Work,
  { heading, question, path, topic, scope, form, searches }: Assignment,
): Promise<Outcome> {
  const { model, recorder } = run;
  const isSection = form === "section";
  recorder.decide(BEGIN_SECTION, `${heading}\n${question}`);
  if (path && !library.store.files.get(path)?.contentId) {
    const notices = [`${path} is no longer in the library, so it was not researched.`];
    return {
      finding: { statements: [], comparisons: [], gaps: [], isGone: true },
      passages: [],
      files: [],
      notices,
    };
  }
  const reading = new Reading(library, run, path ? { in: path } : scope);
  const subject = subjectOf(topic);
  const compared = isSection ? comparedFiles(reading) : [];
  // "What are the risks?" takes the report's subject for granted. A few files are their own subject.
  const isClear = !isSection || compared.length > 0 || shareIn(subject, question) >= 0.3;
  const query = isClear ? question : `${question} ${subject}`;
  const dossier = await investigate(run, reading, {
    question,
    query,
    searches,
    ...(isSection && { breadth: BREADTH, compared, aspect: wordsLacking(question, subject).join(" ") }),
  });
  const { passages, pieces } = dossier;
  const comparisons = isSection ? await analyse(run, pieces, query) : [];

  let written: Written = { statements: [], refusals: [], isWhole: false, leftOut: 0 };
  if (model && passages.length) {
    const disagree = comparisons.some(({ verdict }) => verdict === "conflict");
    const advice = disagree ? "The passages disagree: say what each says. " : "";
    written = await write({ ...run, model }, dossier, { question, form, advice });
  }
  const { statements, refusals, isWhole, leftOut } = written;
  const { least } = SENTENCES[form];
  const quoted = Math.max(SENTENCES[form].quoted, compared.length);
  if (!dossier.isGuess && !isWhole && statements.length < least && !refusals.length) {
    if (model) recorder.decide("quote", "Too little of the draft is borne out by the passages.");
    const used = statements.flatMap(({ sources }) => sources.map(({ quote }) => quote)).join("\n");
    const unused = extracts(pieces, query, {
      most: quoted,
      spread: isSection,
      figuresFirst: compared.length > 0,
    }).filter(({ sources }) => !used.includes(sources[0]!.quote));
    statements.push(...unused.slice(0, quoted - statements.length));
  }
  const isAnswered = statements.length > 0 || comparisons.length > 0;
  const gaps = isAnswered ? [...dossier.gaps, ...refusals] : [question];
  return {
    finding: { statements, comparisons, gaps, leftOut },
    passages: passages.map(({ passage }) => passage),
    files: [...reading.evidence.files],
    notices: reading.searches.flatMap(({ notices }) => notices),
  };
}
