import { basename } from "node:path";
import { batches } from "../../base/async.js";
import { estimateTokens } from "../../base/text/tokens.js";
import { Citer } from "../citations/citer.js";
import { closestSentences } from "../citations/closest.js";
import { shareKnown, termsOf } from "../citations/terms.js";
import { plain } from "../evidence.js";
import { Budget, clipped, fitting } from "../loop/budget.js";
import { callModel, type ModelRun } from "../loop/model-call.js";
import { inLanguageOf } from "../prompt.js";
import type { NamedFile } from "../reading.js";
import { quotationsOf } from "./quotations.js";
import type { Asking, Reply } from "./reply.js";

/** Small models lose the middle of a longer text, whatever their context. */
const PART_TOKENS = 2500;
const NOTE_TOKENS = 200;
const QUOTED_SENTENCES = 8;

const FOR_PART =
  "Summarise the text above in at most four sentences. Keep its names and figures, and add nothing.";
const FOR_WHOLE =
  "Summarise all of the text above, from start to end. Keep its names and figures, and add nothing.";

/** The file that is named. For "this": the one that the chat last cited, else all that the chat is limited to. */
export function filesToSummarise({ input: { focus, scope }, reading }: Asking, subject: string): NamedFile[] {
  const files = reading.files();
  if (subject) {
    const named = reading.filesCalled(subject);
    if (named.length) return named;
    // "The insurance policy" is the one file that is called "Home insurance policy".
    const terms = termsOf(subject.replace(/\bfile\b/i, ""));
    const alike = files.filter(
      ({ path, title }) => shareKnown(terms, new Set(termsOf(`${basename(path)} ${title ?? ""}`))) === 1,
    );
    return alike.length === 1 ? alike : [];
  }
  const focused = files.filter(({ path }) => path === focus);
  if (focused.length) return focused;
  return files.length === 1 || [scope.in ?? []].flat().length ? files : [];
}

/** Summarises every passage of the files: each part, then the parts' summaries, until they fit one prompt. */
export async function summarise(asking: Asking, files: NamedFile[]): Promise<Reply> {
  const { model, input, reading, draft } = asking;
  const { evidence } = reading;
  const passages = files.flatMap((file) => reading.passagesOf(file));
  evidence.add(passages);
  if (!model) {
    // For each stretch of the text, the sentences that share most with the rest of that stretch.
    const stretches = batches(evidence.pieces, Math.ceil(evidence.pieces.length / QUOTED_SENTENCES));
    const central = stretches.flatMap((pieces) =>
      closestSentences(
        pieces,
        pieces.map(({ text }) => text).join("\n"),
        Math.floor(QUOTED_SENTENCES / stretches.length),
      ).sort((a, b) => a.start - b.start),
    );
    return quotationsOf(central, input.question);
  }

  const run = { ...asking, model };
  const budget = new Budget(model.info);
  const citer = new Citer(evidence, "");
  const reply = (written: string, final: boolean): Reply => ({
    kind: "summary",
    ...citer.cite(written, final),
  });
  const room = () => Math.min(PART_TOKENS, budget.prompt - estimateTokens(FOR_WHOLE) - 40);
  let texts = passages.map(({ text }) => text);
  return budget.within(async () => {
    while (fitting(texts, String, room()).length < texts.length)
      texts = await notesOn(run, texts, budget, room);
    run.emit({ type: "working", on: "summarise" });
    const { prose } = await callModel(run, {
      purpose: "summarise",
      messages: promptFor(clipped(texts.join("\n"), room()), `${FOR_WHOLE} ${inLanguageOf(input.question)}`),
      maxTokens: budget.reply,
      onProse: (written) => draft((final) => reply(written, final)),
    });
    return reply(prose, true);
  });
}

const promptFor = (text: string, instruction: string) => [
  { role: "user" as const, content: `${plain(text)}\n\n${instruction.trim()}` },
];

/** A short note on each promptful of the texts. Together the notes are always shorter than the texts. */
async function notesOn(
  run: ModelRun,
  texts: string[],
  budget: Budget,
  room: () => number,
): Promise<string[]> {
  const notes: string[] = [];
  for (let done = 0; done < texts.length;) {
    run.emit({ type: "working", on: "summarise", done, total: texts.length });
    await budget.within(async () => {
      const part = fitting(texts.slice(done), String, room());
      const maxTokens = Math.floor(Math.min(NOTE_TOKENS, room() / 4));
      const messages = promptFor(clipped(part.join("\n"), room()), FOR_PART);
      const { prose } = await callModel(run, { purpose: "summarise", messages, maxTokens });
      notes.push(clipped(prose, maxTokens));
      done += part.length;
    });
  }
  return notes;
}
