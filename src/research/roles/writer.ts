import type { ModelRun } from "../../agent/loop/model-call.js";
import { inLanguageOf } from "../../agent/prompt.js";
import { isRefusal, mayRefuse } from "../../agent/question/refusal.js";
import { oneLine, splitSentences } from "../../base/text/sentences.js";
import type { Statement } from "../research.js";
import { quotationOf, statementOf } from "../statements.js";
import { bearsOn, shareIn, withoutRepeats } from "../wording.js";
import type { Dossier } from "./researcher.js";
import { type Checked, Reviewer } from "./reviewer.js";
import { consult, type Request } from "./role.js";

/** A section of a report, or a direct answer such as a table's cell. */
export type Form = "section" | "answer";

export interface Written {
  statements: Statement[];
  /** The writer's own sentences on what the passages do not say. */
  refusals: string[];
  /** Whether it wrote something, and all of it passed. */
  isWhole: boolean;
  /** How many sentences failed, and have no quotation in their place. */
  leftOut: number;
}

const FORMS = {
  section: { ask: "Answer in one paragraph of plain sentences, with the passages' figures", maxTokens: 260 },
  answer: { ask: "Answer in one or two full sentences", maxTokens: 90 },
};
const MOST_REVISIONS = 2;

/** Drafts from the dossier, and revises what the reviewer sends back. What still fails gives way to its source's words. */
export async function write(
  run: ModelRun,
  { passages, pieces }: Dossier,
  { question, form, advice }: { question: string; form: Form; advice: string },
): Promise<Written> {
  const { ask, maxTokens } = FORMS[form];
  // Told that it may refuse or cite, a model too small for tools does little else.
  const manner = run.model.info.tools
    ? "Use only the passages, and cite them like [1]. If they do not answer, say that the documents do not say."
    : "Keep to the passages' own words.";
  const instruction = `Question: ${question}\n${ask}. ${manner} ${advice}${inLanguageOf(question)}`;
  const request: Request = { purpose: "write", passages, instruction, maxTokens };
  const reviewer = new Reviewer(pieces, question);
  const { prose: draft, end } = await consult(run, request);
  let sentences = withoutRepeats(reviewer.check(draft, end === "length"), ({ text }) => text);
  const refusals = splitSentences(draft).filter(isRefusal).map(refusalAlone);
  if (mayRefuse(draft) && sentences.every(({ spans }) => !spans.length))
    return { statements: [], refusals: [question], isWhole: false, leftOut: 0 };

  for (let round = 0; round < MOST_REVISIONS; round++) {
    const failed = sentences.filter(({ fault }) => fault);
    if (!failed.length) break;
    const faults = failed.map(({ text, fault }) => `- ${text} (${fault})`).join("\n");
    run.recorder.decide("send-back", faults);
    const content = `These sentences are wrong:\n${faults}\nWrite only these again, saying just what the passages say.`;
    const revision = await consult(run, {
      ...request,
      purpose: "revise",
      exchange: [
        { role: "assistant", content: draft },
        { role: "user", content },
      ],
      maxTokens: Math.min(maxTokens, 60 * failed.length),
    });
    const revised = revise(sentences, reviewer.check(revision.prose, revision.end === "length"));
    if (revised.every((sentence, i) => sentence === sentences[i])) break;
    sentences = revised;
  }

  const failed = sentences.filter(({ fault }) => fault);
  if (failed.length) run.recorder.decide("leave-out", failed.map(({ text }) => `- ${text}`).join("\n"));
  const kept = sentences.map(({ text, spans, fault }, i) => {
    if (!fault) return statementOf(text, spans);
    // Without its first sentence, a paragraph would begin in the middle.
    const standIns = spans.length || i > 0 || form !== "section" ? spans : reviewer.nearest(text);
    const standIn = standIns.find((span) =>
      form === "section" ? bearsOn(question, span.text) : shareIn(question, span.text) > 0,
    );
    return standIn && quotationOf(standIn);
  });
  const statements = kept.flatMap((statement) => statement ?? []);
  return {
    statements: withoutRepeats(statements, ({ text }) => text),
    refusals,
    isWhole: sentences.length > 0 && !failed.length,
    leftOut: kept.length - statements.length,
  };
}

/** A refusal is not reviewed, so it loses whatever it first claims, and marks that would point at other references. */
function refusalAlone(sentence: string): string {
  const clauses = sentence
    .replace(/\s*\[\d+\]/g, "")
    .split(/(?<=[,;] (?:(?:and|but) )?|[，；](?:但是?)?)(?!and |but |但)/);
  const refusal = oneLine(clauses.slice(Math.max(0, clauses.findIndex(isRefusal))).join(""));
  return refusal.charAt(0).toUpperCase() + refusal.slice(1);
}

/** Puts each new sentence that passes in a failed one's place: of the same source if there is one, else the first. */
function revise(sentences: Checked[], revision: Checked[]): Checked[] {
  const revised = [...sentences];
  for (const sentence of revision.filter(({ fault }) => !fault)) {
    const passed = revised.filter(({ fault }) => !fault);
    if (!withoutRepeats([...passed, sentence], ({ text }) => text).includes(sentence)) continue;
    const failed = revised.filter(({ fault }) => fault);
    const replaced = failed.find(({ spans }) => spans[0] === sentence.spans[0]) ?? failed[0];
    if (replaced) revised[revised.indexOf(replaced)] = sentence;
  }
  return revised;
}
