import type { Event } from "../api/events.js";
import type { Lectern } from "../api/lectern.js";
import type { Task } from "../base/activity.js";
import { showStatus, warn } from "./output.js";

const WAITING = "Waiting for another Lectern to finish indexing";

/** What an answer or a piece of research is waiting for. */
export const WORK = {
  search: "Searching",
  tool: "Using a tool",
  answer: "Reading",
  rewrite: "Reading the chat",
  "choose-tool": "Choosing a tool",
  summarise: "Summarising",
  "fold-history": "Condensing the chat",
  plan: "Planning",
  "find-gaps": "Asking what is missing",
  analyse: "Comparing the sources",
  write: "Writing",
  revise: "Revising",
};

export const percent = (done: number, total: number): string => `${Math.floor((100 * done) / (total || 1))}%`;

function describe({ kind, subject, done, total }: Task): string {
  const share = `${done.toLocaleString("en")} of ${total.toLocaleString("en")}`;
  return {
    waiting: WAITING,
    scanning: "Looking for changes",
    reading: `Reading ${share} files`,
    ocr: `Recognising text in ${share} files`,
    embedding: `Embedding ${share} passages`,
    downloading: `Downloading ${subject} ${percent(done, total)}`,
  }[kind];
}

/** Shows on one line of the terminal what `lineFor` makes of each event, while `work` runs. */
export async function withStatus<T>(
  lectern: Lectern,
  work: Promise<T>,
  lineFor: (event: Event) => string | undefined,
): Promise<T> {
  const unsubscribe = lectern.subscribe((event) => {
    const line = lineFor(event);
    if (line !== undefined) showStatus(line);
  });
  try {
    return await work;
  } finally {
    unsubscribe();
    showStatus("");
  }
}

/** Shows the core's jobs while `work` runs. */
export const withProgress = <T>(lectern: Lectern, work: Promise<T>): Promise<T> =>
  withStatus(lectern, work, ({ name, data }) => {
    if (name === "evaluating") return `Question ${data.done} of ${data.total}`;
    if (name === "pulling") return `Pulling ${data.model} ${percent(data.done, data.total)}`;
    if (name !== "activity") return undefined;
    if (!process.stderr.isTTY && data.some(({ kind }) => kind === "waiting")) warn(`${WAITING}.`);
    return data.map(describe).join(" · ");
  });
