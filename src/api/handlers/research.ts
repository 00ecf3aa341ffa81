import * as z from "zod";
import { LecternError } from "../../base/errors.js";
import { canonicalPath } from "../../base/paths.js";
import type { Options } from "../../research/desk.js";
import type { Research } from "../../research/research.js";
import { scopeSchema } from "../../search/scope.js";
import type { Core } from "../core.js";
import { handler } from "../handler.js";

const MOST_SECTIONS = 30;

const line = (what: string, most: number) =>
  z
    .string()
    .trim()
    .min(1, `${what} cannot be empty`)
    .max(most, `${what} can have at most ${most} characters`)
    .transform((text) => text.replace(/\s+/g, " "));

const outline = z
  .array(
    z
      .object({
        heading: line("a heading", 300),
        /** The default is the heading. */
        question: z.string().trim().max(1000).optional(),
        /** Limits the section to one file. */
        path: z.string().min(1).transform(canonicalPath).optional(),
      })
      .transform(({ question, ...rest }) => ({
        ...rest,
        question: question?.replace(/\s+/g, " ") || rest.heading,
      })),
  )
  .min(1, "an outline needs a section")
  .max(MOST_SECTIONS, `an outline can have at most ${MOST_SECTIONS} sections`);

const named = z.object({ researchId: z.string() });
/** The default is the `chatModel` setting or, once it is planned, the model that it was planned with. */
const model = z.string().optional();

function tracked(core: Core, runId: string | undefined, work: (options: Options) => Promise<Research>) {
  const emit: Options["emit"] = (event) =>
    runId !== undefined && core.events.emit("researching", { ...event, runId });
  return core.runs.track(runId, (signal) => work({ signal, emit }));
}

export const researchHandlers = {
  /** Saves an outline for `runResearch`. With `kind: "table"` the topic is a question, and each file gets a row. */
  planResearch: handler(
    scopeSchema.extend({
      topic: line("a topic", 1000),
      kind: z.enum(["report", "table"]).default("report"),
      outline: outline.optional(),
      /** The most for one section. */
      searches: z.int().min(1).max(10).optional(),
      model,
      /** Any text that the caller picks, to match `researching` events and to `stop`. */
      runId: z.string().optional(),
    }),
    ({ topic, kind, outline, searches, model, runId, ...scope }, core) => {
      if (kind === "table" && outline)
        throw new LecternError("invalid", "A table has a row for each file, and takes no outline.");
      return tracked(core, runId, (options) =>
        core.desk.plan({ kind, topic, scope, searches, outline }, { ...options, model }),
      );
    },
  ),

  editOutline: handler(named.extend({ outline }), ({ researchId, outline }, { desk }) =>
    desk.edit(researchId, outline),
  ),

  /** Starts or resumes it, and returns when it ends: see its `state`. Its events have its id as their `runId`. */
  runResearch: handler(named.extend({ model }), ({ researchId, model }, core) =>
    tracked(core, researchId, (options) => core.desk.run(researchId, { ...options, model })),
  ),

  /** Its finished sections are kept. */
  stopResearch: handler(named, ({ researchId }, { desk, runs }) => {
    desk.stop(researchId);
    runs.stop(researchId);
    return null;
  }),

  /** The latest first. */
  listResearch: handler(z.object({}), (_, { desk }) => desk.shelf.list()),
  research: handler(named, ({ researchId }, { desk }) => desk.shelf.get(researchId)),

  /** Its traces go with it. */
  deleteResearch: handler(named, ({ researchId }, { desk, runs, events }) => {
    desk.shelf.delete(researchId);
    runs.stop(researchId);
    events.emit("researchChanged", null);
    return null;
  }),

  /** The file's bytes. */
  exportResearch: handler(
    named.extend({ format: z.enum(["md", "pdf", "csv"]) }),
    async ({ researchId, format }, { desk }): Promise<Uint8Array> => {
      const research = desk.shelf.get(researchId);
      if (format === "pdf")
        return (await import("../../research/report/pdf.js")).asPdf(research.kind, research);
      if (format === "md") return new TextEncoder().encode(research.report);
      if (research.kind !== "table")
        throw new LecternError(
          "invalid",
          "Only a table can be exported as CSV. Export a report as md or pdf.",
        );
      return new TextEncoder().encode((await import("../../research/report/csv.js")).asCsv(research));
    },
  ),
};
