import { basename } from "node:path";
import { z } from "zod";
import type { Numbered } from "../../agent/evidence.js";
import { clipped } from "../../agent/loop/budget.js";
import type { ModelRun, Run } from "../../agent/loop/model-call.js";
import { inLanguageOf } from "../../agent/prompt.js";
import type { Reading } from "../../agent/reading.js";
import type { ChatModel } from "../../inference/chat/chat-model.js";
import { phrasesFor } from "../report/phrases.js";
import type { Heading } from "../research.js";
import { subjectOf, withoutRepeats } from "../wording.js";
import { consultFor, oneLine } from "./role.js";

const SURVEYED = 8;
const GLIMPSE_TOKENS = 40;
const MOST_SECTIONS = 5;
const MOST_TOKENS = 320;
const TITLE_TOKENS = 30;

const entry = z.object({ heading: z.string().min(2).max(60), question: z.string().min(4).max(160) });
const reply = z.object({ sections: z.array(entry).min(3).max(MOST_SECTIONS) });
/** A reply that was cut off, or that follows its schema loosely, still has whole entries. */
const usable = z.object({ sections: z.array(entry.optional().catch(undefined)) });

/** Drafts an outline from a glance at what the documents have on the topic. */
export async function plan(
  run: Run & { model?: ChatModel },
  reading: Reading,
  topic: string,
): Promise<Heading[]> {
  const { model, recorder } = run;
  const survey = await reading.search(subjectOf(topic), "app", SURVEYED);
  const drafted = model ? await draft({ ...run, model }, topic, survey) : [];
  if (drafted.length > 1) return drafted;
  recorder.decide("outline-by-source", model ? "The model gave no usable outline." : "There is no model.");
  return bySource(topic, reading.onTopic ? survey : []);
}

async function draft(run: ModelRun, topic: string, survey: Numbered[]): Promise<Heading[]> {
  const glimpses = survey.map(({ passage }) => `- ${clipped(oneLine(passage.text), GLIMPSE_TOKENS)}`);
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

/** The topic as a whole, then what each of the likeliest documents has on it. */
function bySource(topic: string, survey: Numbered[]): Heading[] {
  const titles = new Map(survey.map(({ passage: { path, title } }) => [path, title ?? basename(path)]));
  const question = subjectOf(topic);
  const sources = [...titles].map(([path, title]) => ({
    heading: clipped(oneLine(title), TITLE_TOKENS),
    question,
    path,
  }));
  const overview = { heading: phrasesFor(topic).overview, question };
  return [overview, ...(sources.length > 1 ? sources : [])].slice(0, MOST_SECTIONS + 1);
}
