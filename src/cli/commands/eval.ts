import type { Command } from "commander";
import type { Output } from "../../api/lectern.js";
import { inert, print, styled } from "../output.js";
import { withProgress } from "../progress.js";
import { inSession } from "../session.js";

type Result = Output<"evaluate">["results"][number];

/** Each figure's label and decimal places. */
const ROWS: [Exclude<keyof Result, "name">, string, number][] = [
  ["questions", "Questions", 0],
  ["ndcg", "nDCG@10", 3],
  ["recall", "Recall@10", 3],
  ["mrr", "MRR@10", 3],
  ["found", "Evidence found", 3],
  ["chars", "Characters sent", 0],
  ["searches", "Searches", 2],
  ["medianMs", "Search, median ms", 0],
  ["p95Ms", "Search, p95 ms", 0],
  ["answersRight", "Answers right", 3],
  ["refusalsRight", "Refusals right", 3],
  ["unrelatedRefused", "Unrelated refused", 3],
  ["wronglyRefused", "Wrongly refused", 3],
  ["citationsRight", "Citations right", 3],
  ["sentencesMatched", "Sentences matched", 3],
  ["validCalls", "Valid tool calls", 3],
  ["steps", "Steps", 1],
  ["promptTokens", "Prompt tokens", 0],
  ["outputTokens", "Output tokens", 0],
  ["firstTokenMs", "First word, ms", 0],
  ["answerMs", "Whole answer, ms", 0],
];

export function addEvalCommand(program: Command): void {
  program
    .command("eval <set>")
    .description("score search on a BEIR folder, or on your own questions about your library")
    .option("--compare <changes...>", "configurations to score beside the current one")
    .option("--limit <n>", "an even sample of n questions", Number)
    .option("--answers", "score the agent's answers too")
    .option("--model <name>", 'with this chat model; "none" scores quotations and the app\'s own refusals')
    .option("--unrelated <set>", "also ask this set's questions, which should be refused")
    .option("--research", "score one search beside the research loop instead")
    .addHelpText(
      "after",
      "\nExample:\n  lectern eval questions.jsonl --compare without=reranking chunkTokens=100,chunkOverlap=20",
    )
    .action((set: string, options: { compare?: string[]; limit?: number }, command: Command) =>
      inSession(command, async ({ lectern, report }) =>
        report(await withProgress(lectern, lectern.call("evaluate", { set, ...options })), printTable),
      ),
    );
}

function printTable({ results }: Output<"evaluate">): void {
  const line = (label: string, cell: (result: Result) => string) =>
    label.padEnd(20) +
    results.map((result) => cell(result).padStart(Math.max(result.name.length, 8))).join("  ");
  print(
    styled(
      "bold",
      line("", ({ name }) => inert(name)),
    ),
  );
  for (const [figure, label, places] of ROWS)
    if (results.some((result) => result[figure] !== undefined))
      print(line(label, (result) => result[figure]?.toFixed(places) ?? ""));
}
