import type { Command } from "commander";
import type { Input, Output } from "../../api/lectern.js";
import { placeOf } from "../../base/place.js";
import { forEachLine } from "../batch.js";
import { inert, print, styled, warn } from "../output.js";
import { scopeOf, type ScopeOptions, withScopeOptions } from "../scope-options.js";
import { inSession } from "../session.js";

interface Options extends ScopeOptions {
  topK?: number;
  batch?: boolean;
  explain?: boolean;
}

export function addSearchCommand(program: Command): void {
  withScopeOptions(program.command("search [query...]"))
    .description("find the passages that a model would be given for a question")
    .option("--top-k <n>", "the n best passages instead, whole", Number)
    .option("--explain", "also show every candidate's scores, and why it was sent or dropped")
    .option("--batch", "read {query, in?, topK?} lines from standard input")
    .action((words: string[], options: Options, command: Command) => {
      if (Boolean(options.batch) === words.length > 0) command.error("error: give either a query or --batch");
      return inSession(command, async (session) => {
        const search = async (request: object) => {
          const input = { ...scopeOf(options), topK: options.topK, ...request } as Input<"search">;
          const result = await session.lectern.call("search", input);
          const { passages, notices, ms } = result;
          session.report(options.explain ? result : { passages, notices, ms }, () =>
            printResult(result, options.explain),
          );
        };
        await (options.batch ? forEachLine(session, search) : search({ query: words.join(" ") }));
      });
    });
}

function printResult({ passages, candidates, notices }: Output<"search">, explain = false): void {
  if (!passages.length) print("Nothing found.");
  for (const [i, passage] of passages.entries())
    print(
      `${styled("bold", `[${i + 1}] ${placeOf(passage)}`)} ${styled("dim", passage.score.toFixed(2))}\n${inert(passage.text)}\n`,
    );
  for (const candidate of explain ? candidates : []) {
    const stages = Object.entries(candidate.stages).map(
      ([stage, { score, rank }]) => `${stage} #${rank} ${score.toFixed(2)}`,
    );
    print(
      `${candidate.outcome.padEnd(12)}${inert(placeOf(candidate))}  ${styled("dim", stages.join(" · "))}`,
    );
  }
  notices.forEach(warn);
}
