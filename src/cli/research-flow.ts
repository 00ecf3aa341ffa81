import { accessSync, constants, existsSync, writeFileSync } from "node:fs";
import { dirname, extname, resolve } from "node:path";
import { createInterface } from "node:readline/promises";
import type { Input } from "../api/lectern.js";
import { LecternError, messageOf } from "../base/errors.js";
import type { Heading, Research, ResearchKind } from "../research/research.js";
import { readInput } from "./input.js";
import { inert, print, styled, warn } from "./output.js";
import { withStatus, WORK } from "./progress.js";
import type { Session } from "./session.js";

type Format = Input<"exportResearch">["format"];

const PLANNING = "cli";
const FORMATS: Record<ResearchKind, string[]> = { report: ["md", "pdf"], table: ["csv", "md", "pdf"] };

const formatOf = (file: string) => extname(file).slice(1).toLowerCase() as Format;
const lineOf = ({ heading, question }: Heading) =>
  question === heading ? heading : `${heading} | ${question}`;

function headingOf(line: string): Heading {
  const [heading = "", question = ""] = line.replace(/^\s*(?:[-*]|#+|\d+[.)])\s+/, "").split(/[|｜](.*)/);
  return { heading: heading.trim(), question: question.trim() || heading.trim() };
}

export const readOutline = (file: string): Promise<Heading[]> =>
  readInput(file, (text) =>
    text
      .split("\n")
      .filter((line) => line.trim())
      .map(headingOf),
  );

/** A wrong name is better found before the research than after it. */
export async function checkOutputs({ lectern }: Session, files: string[], kind: ResearchKind): Promise<void> {
  for (const file of files) {
    if (!FORMATS[kind].includes(formatOf(file)))
      throw new LecternError(
        "invalid",
        `A ${kind} cannot be saved as ${file}. End the name in .${FORMATS[kind].join(" or .")}.`,
      );
    // `reports export ID *.pdf` is easily typed.
    if (existsSync(file) && (await lectern.call("list", { in: resolve(file) })).files.length)
      throw new LecternError(
        "invalid",
        `${file} is a document of the library, and is not replaced. Choose another name.`,
      );
    try {
      accessSync(dirname(file), constants.W_OK);
    } catch (error) {
      throw new LecternError("invalid", `${file} cannot be written (${messageOf(error)}).`);
    }
  }
}

export async function save({ lectern }: Session, researchId: string, files: string[]): Promise<string[]> {
  for (const file of files) {
    writeFileSync(file, await lectern.call("exportResearch", { researchId, format: formatOf(file) }));
    warn(`Saved ${resolve(file)}.`);
  }
  return files.map((file) => resolve(file));
}

/** Shows on one line of the terminal which section is at which step. */
const following = <T>({ lectern }: Session, runId: string, headings: string[], work: Promise<T>) =>
  withStatus(lectern, work, ({ name, data }) => {
    if (name !== "researching" || data.runId !== runId || data.type !== "working") return undefined;
    const place =
      data.section === undefined ? "" : `${data.section + 1}/${headings.length} ${headings[data.section]} · `;
    return `${place}${WORK[data.on]}… ${data.detail ?? ""}`;
  });

export const planned = (session: Session, input: Input<"planResearch">): Promise<Research> =>
  following(session, PLANNING, [], session.lectern.call("planResearch", { ...input, runId: PLANNING }));

/** Lets the user edit the outline, and returns whether to run it. With nobody to ask, it is only shown and kept. */
export async function reviewed(session: Session, research: Research): Promise<boolean> {
  const { lectern, report } = session;
  const later = () => warn(`The outline is saved. To run it: lectern research --resume ${research.id}`);
  if (!process.stdin.isTTY) {
    report(research, ({ sections }) => sections.forEach((section) => print(inert(lineOf(section)))));
    later();
    return false;
  }
  const sections: Heading[] = research.sections;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<undefined>((resolve) => terminal.once("close", resolve).once("SIGINT", resolve));
  const ask = (prompt: string, text = "") => {
    const answer = terminal.question(prompt).catch(() => undefined);
    terminal.write(inert(text));
    return Promise.race([answer, closed]);
  };
  try {
    for (;;) {
      warn(`\n${sections.map((section, i) => `${i + 1}. ${lineOf(section)}`).join("\n")}\n`);
      const choice = (
        await ask('Enter runs this outline. A number edits that section, "a" adds one, "q" leaves: ')
      )?.trim();
      if (choice === "") return true;
      if (choice === undefined || choice === "q") return (later(), false);
      const i = choice === "a" ? sections.length : Number(choice) - 1;
      const old = sections[i];
      if (choice !== "a" && !old) continue;
      const line = await ask("Heading | question (empty removes it): ", old && lineOf(old));
      if (line === undefined) return (later(), false);
      const outline = sections.toSpliced(
        i,
        1,
        ...(line.trim() ? [{ path: old?.path, ...headingOf(line) }] : []),
      );
      await lectern.call("editOutline", { researchId: research.id, outline }).then(
        () => sections.splice(0, Infinity, ...outline),
        (error: unknown) => warn(messageOf(error)),
      );
    }
  } finally {
    terminal.close();
  }
}

/** Runs it to its end, and reports it. */
export async function conduct(
  session: Session,
  researchId: string,
  { model, output }: { model?: string; output: string[] },
): Promise<void> {
  const { lectern, report, isEnding } = session;
  const resume = `To go on: lectern research --resume ${researchId}`;
  // This comes before the session closes. Unmarked, the run would be resumed by the next window to open.
  process.prependOnceListener("SIGINT", () => {
    void lectern.call("stopResearch", { researchId });
    warn(`\nStopped. ${resume}`);
  });
  const headings = (await lectern.call("research", { researchId })).sections.map(({ heading }) => heading);
  const research = await following(
    session,
    researchId,
    headings,
    lectern.call("runResearch", { researchId, model }),
  );
  if (isEnding()) return;
  const { state, failure, notices, traceId } = research;
  report(research, ({ report }) => print(inert(report.trimEnd())));
  notices.forEach(warn);
  if (state !== "done") {
    warn(`lectern: ${failure?.message ?? "It was stopped."}\n${resume}`);
    process.exitCode = 1;
    return;
  }
  if (!session.json)
    process.stderr.write(
      `${styled("dim", `\nresearch ${researchId}${traceId ? ` · trace ${traceId}` : ""}`)}\n`,
    );
  await save(session, researchId, output);
}
