import * as z from "zod";
import { messageOf } from "../../../base/errors.js";
import { withWorker } from "../../../base/processes/errand.js";
import type { Host } from "../../../base/processes/host.js";
import { plain } from "../../evidence.js";
import { clipped } from "../../loop/budget.js";
import type { Run } from "../../loop/model-call.js";
import { type Tool, tool } from "../../loop/tool.js";
import type { NamedFile, Reading } from "../../reading.js";
import { computedPart, passagesCopiedInto, takesFigureFrom } from "./provenance.js";
import type * as Sandbox from "./sandbox.js";
import { cautionsAbout, describe, type ReadTable } from "./table-notes.js";

const CODE_SECONDS = 10;
/** A long table takes time to walk, whatever the code. */
const ROWS_A_SECOND = 20_000;
const LOAD_SECONDS = 120;
const MOST_REQUESTS = 20;

export const isSpreadsheet = ({ path }: { path: string }): boolean =>
  /\.(xls[xmb]?|ods|[ct]sv|tab)$/i.test(path);

const withoutFence = (code: string) => code.replace(/^\s*```\w*\n([^]*?)```\s*$/, "$1");

function spreadsheetCalled(reading: Reading, name: string): NamedFile {
  const sheets = reading.files().filter(isSpreadsheet);
  const file = !name && sheets.length === 1 ? sheets[0]! : reading.fileCalled(name);
  if (!isSpreadsheet(file)) throw new Error(`${name} is not a spreadsheet. Use search(query) for its text.`);
  return file;
}

interface Purpose {
  /** It says what a bare figure stands for, when a sentence is matched to it. */
  question: string;
  /** The question is about all the rows of a long sheet, so figures that the model types in cannot answer it. */
  needsTable: boolean;
  /** Gets what the user must hear of a result. */
  notices: string[];
}

export const runCode = (
  host: Host,
  { settings, signal }: Run,
  reading: Reading,
  { question, needsTable, notices }: Purpose,
): Tool =>
  tool({
    name: "run_code",
    description:
      "Run JavaScript, and get its last value. In it, table(file, sheet?) gives every row of a spreadsheet " +
      "as an object, and search(query) gives [{file, page, text}].",
    reach: "library",
    input: z.object({ code: z.string().trim().min(1) }),
    run: ({ code }, room) =>
      withWorker<typeof Sandbox, { text: string }>(
        { host, module: "agent/tools/code/sandbox", signal },
        async (sandbox, within) => {
          const { evidence } = reading;
          const inputs = passagesCopiedInto(code, evidence);
          const tables: ReadTable[] = [];
          let seconds = CODE_SECONDS;

          async function supply(request: Sandbox.Request): Promise<void> {
            const wanted = JSON.parse(request) as { search: string } | { file: string; sheet: string };
            if ("search" in wanted) {
              const found = await reading.search(wanted.search, "model");
              inputs.push(...found.map(({ n }) => n));
              const passages = found.map(({ passage: { path, page, text } }) => ({ file: path, page, text }));
              return sandbox.supply(request, passages);
            }
            const { path, name } = spreadsheetCalled(reading, wanted.file);
            evidence.files.add(path);
            const table = await within(LOAD_SECONDS, sandbox.supplyTable(request, path, wanted.sheet)).catch(
              (error: unknown) => {
                throw new Error(`${name} cannot be read. ${messageOf(error)}`);
              },
            );
            const n = evidence.addTable({ path, sheet: table.sheet, rows: table.span, text: table.heading });
            inputs.push(n);
            seconds += Math.floor(table.count / ROWS_A_SECOND);
            tables.push({ ...table, n, file: name });
          }

          const attempt = () =>
            within(Math.min(seconds, settings.toolTimeout), sandbox.run(withoutFence(code)));
          await within(LOAD_SECONDS, sandbox.ready());
          let outcome = await attempt();
          for (let requests = 1; "wants" in outcome; requests++) {
            if (requests > MOST_REQUESTS)
              throw new Error(`It may read at most ${MOST_REQUESTS} tables and searches.`);
            await supply(outcome.wants);
            outcome = await attempt();
          }
          if (outcome.error) throw new Error(plain(`${outcome.error}\n${outcome.output}`.trim()));
          if (!outcome.output)
            throw new Error("The code gave no value. End it with the value that you want.");
          if (needsTable && !evidence.hasTables)
            throw new Error("The code read no table. Do not type rows in: get them all with table(file).");

          const result = clipped(outcome.output, room);
          const given = [question, ...evidence.pieces.map(({ text }) => text)].join("\n");
          if (inputs.length || takesFigureFrom(code, given)) {
            const computed = computedPart(result, code);
            const subject = /\p{L}/u.test(computed)
              ? ""
              : `${question.replace(/[?!。？！\n]|\.(?!\d)/g, " ")} = `;
            const head = [question, ...tables.map(({ units }) => units)].join("\n").trim();
            // As a table's rows, in which a figure that is given to the wrong label is noticed.
            evidence.addComputed(subject + computed.replace(/[:,] /g, " | "), [...new Set(inputs)], head);
          }
          reading.onTopic = true;
          const cautions = cautionsAbout(tables, code);
          notices.push(...cautions);
          const sources = tables.map((table) => `Computed from [${table.n}] ${describe(table)}.`);
          return { text: plain([...sources, ...cautions, result].join("\n")) };
        },
      ),
  });
