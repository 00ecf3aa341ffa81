import type { Command } from "commander";
import { placeOf } from "../../base/place.js";
import type { Replay, Step, Trace } from "../../traces/trace.js";
import { readInput } from "../input.js";
import { count, inert, print, styled } from "../output.js";
import { inSession } from "../session.js";

const readTrace = (file: string) =>
  readInput(file, (text): unknown => JSON.parse(text), 'Export a trace with "lectern trace ID --json".');

export function addTraceCommands(program: Command): void {
  program
    .command("trace [id]")
    .description("show how an answer came about; with --json, export it")
    .option("--import <file>", "add an exported trace to this library")
    .option("--save-test <set>", 'add its question and answer to the set in this folder, for "lectern eval"')
    .action(
      (traceId: string | undefined, options: { import?: string; saveTest?: string }, command: Command) => {
        if (Boolean(traceId) === Boolean(options.import))
          command.error("error: give either an id or --import");
        return inSession(command, async ({ lectern, report }) => {
          if (!traceId)
            report(
              await lectern.call("importTrace", {
                trace: await readTrace(options.import!),
              }),
              ({ traceId }) => print(`Imported as ${traceId}.`),
            );
          else if (options.saveTest)
            report(await lectern.call("saveAsTest", { traceId, set: options.saveTest }), ({ path }) =>
              print(`Saved in ${inert(path)}. Correct its labels there if the answer was wrong.`),
            );
          else report(await lectern.call("trace", { traceId }), printTrace);
        });
      },
    );

  program
    .command("replay <id>")
    .description("run a trace again from its recorded model output, and show what differs now")
    .option("--model <name>", "ask this model instead of using the recording")
    .action((traceId: string, { model }: { model?: string }, command: Command) =>
      inSession(command, async ({ lectern, report }) => {
        const { same, differences } = await lectern.call("replay", { traceId, model });
        report({ same, differences }, printDifferences);
      }),
    );
}

function linesOf(step: Step): [title: string, ...body: string[]] {
  switch (step.kind) {
    case "search":
      return [
        `search by the ${step.by}: ${step.query}`,
        ...step.result.passages.map(
          (passage, i) => `[${step.numbers[i]}] ${placeOf(passage)}  ${passage.score.toFixed(2)}`,
        ),
      ];
    case "model": {
      const { request, output, promptTokens = "?", outputTokens = "?" } = step;
      const parts = [
        ...request.messages.map(({ role, content, calls }) => [
          role,
          calls ? JSON.stringify(calls) : content,
        ]),
        ["thinking", output.thinking],
        ["raw output", output.text + output.calls.map((call) => JSON.stringify(call)).join("\n")],
        ["error", step.error],
      ];
      return [
        `model, to ${step.purpose}: ${promptTokens} tokens in, ${outputTokens} out`,
        ...parts.flatMap(([name, text]) => (text ? `── ${name} ──\n${text}` : [])),
      ];
    }
    case "tool":
      return [
        `tool ${step.name} ${JSON.stringify(step.arguments)}: ${step.outcome}${step.permission ? ` (approval: ${step.permission})` : ""}`,
        step.observation,
      ];
    case "rewrite":
      return ["rewritten as", ...step.queries];
    case "memory":
      return [
        "memory",
        ...step.recalled.map((text) => `recalled: ${text}`),
        ...step.kept.map((text) => `kept: ${text}`),
      ];
    case "budget":
      return [
        "no room for",
        ...step.leftOut.map(({ what, label, tokens }) => `${what} ${label} (${tokens} tokens)`),
      ];
    case "decision":
      return [`decision: ${step.decision}`, step.reason];
  }
}

function printTrace({ question, model, steps, answer, ms }: Trace): void {
  print(
    `${styled("bold", question)}\n${styled("dim", `${model?.name ?? "no model"}, ${count(steps.length, "step")}, ${ms} ms`)}`,
  );
  for (const step of steps) {
    const [title, ...body] = linesOf(step);
    print(`\n${styled("dim", `${step.ms} ms`.padStart(9))} ${styled("bold", title)}`);
    if (body.length) print(inert(body.join("\n")).replace(/^/gm, " ".repeat(10)));
  }
  print(`\n${inert(answer)}`);
}

function printDifferences({ same, differences }: Omit<Replay, "trace">): void {
  if (same) print("The same: steps, ranks, evidence, prompts and answer.");
  for (const { summary, before, after } of differences) {
    const [old, now] = [before.split("\n"), after.split("\n")];
    print(styled("bold", summary));
    for (const line of old) if (line && !now.includes(line)) print(styled("red", `- ${line}`));
    for (const line of now) if (line && !old.includes(line)) print(styled("green", `+ ${line}`));
    print();
  }
}
