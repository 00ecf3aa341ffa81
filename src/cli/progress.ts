import type { Lectern } from "../api/lectern.js";
import type { Task } from "../base/activity.js";
import { warn } from "./output.js";

const WAITING = "Waiting for another Lectern to finish indexing";

function describe({ kind, subject, done, total }: Task): string {
  const share = `${done.toLocaleString("en")} of ${total.toLocaleString("en")}`;
  return {
    waiting: WAITING,
    scanning: "Looking for changes",
    reading: `Reading ${share} files`,
    ocr: `Recognising text in ${share} files`,
    embedding: `Embedding ${share} passages`,
    downloading: `Downloading ${subject} ${Math.floor((100 * done) / (total || 1))}%`,
  }[kind];
}

/** Shows the core's jobs on one line of the terminal while `work` runs. */
export async function withProgress<T>(lectern: Lectern, work: Promise<T>): Promise<T> {
  const { stderr } = process;
  const show = (line: string) =>
    stderr.isTTY && stderr.write(`\r\x1b[K${line.slice(0, (stderr.columns || 80) - 1)}`);
  const unsubscribe = lectern.subscribe((event) => {
    if (event.name === "evaluating") show(`Question ${event.data.done} of ${event.data.total}`);
    if (event.name !== "activity") return;
    show(event.data.map(describe).join(" · "));
    if (!stderr.isTTY && event.data.some(({ kind }) => kind === "waiting")) warn(`${WAITING}.`);
  });
  try {
    return await work;
  } finally {
    unsubscribe();
    show("");
  }
}
