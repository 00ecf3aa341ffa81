import { createInterface } from "node:readline";
import type { Command } from "commander";
import type { Turn } from "../../agent/answer.js";
import type { Input } from "../../api/lectern.js";
import { toFailure } from "../../base/errors.js";
import { forEachLine } from "../batch.js";
import { print, warn } from "../output.js";
import { scopeOf, type ScopeOptions, withScopeOptions } from "../scope-options.js";
import { inSession, type Session } from "../session.js";

const RUN_ID = "cli";

interface Options extends ScopeOptions {
  model?: string;
  chat?: string;
  think?: boolean;
  thoughts?: boolean;
  batch?: boolean;
  again?: boolean;
}

const withAnswerOptions = (command: Command) =>
  withScopeOptions(command)
    .option("--model <name>", 'an Ollama model, or "openai:NAME" (default: the chatModel setting)')
    .option("--chat <id>", "continue this chat")
    .option("--think", "let the model think first (default: if it does so natively)")
    .option("--no-think", "answer without thinking")
    .option("--thoughts", "show the model's thoughts on standard error");

/** Reports one answer.  */
async function answer(
  { lectern, json, report }: Session,
  options: Options,
  call: () => Promise<Turn>,
): Promise<Turn> {
  const { followAnswer } = await import("../answer-printer.js");
  const finish = json ? () => {} : followAnswer(lectern, RUN_ID, Boolean(options.thoughts));

  try {
    const turn = await call();
    report(turn, finish);
    if (turn.failure && json) warn(`lectern: ${turn.failure.message}`);
    if (turn.failure) process.exitCode = 1;
    return turn;
  } finally {
    finish();
  }
}

function ask(session: Session, options: Options, asked: object): Promise<Turn> {
  const { model, think, chat: chatId } = options;
  const input = { ...scopeOf(options), model, think, chatId, ...asked, runId: RUN_ID } as Input<"ask">;
  return answer(session, options, () => session.lectern.call("ask", input));
}

/** Answers a chat's last question again or, given another, that one in its place. */
async function askAgain(session: Session, options: Options, question: string): Promise<void> {
  const { lectern } = session;
  const { turns } = await lectern.call("chat", { chatId: options.chat! });
  const last = turns.at(-1)!;
  const input = { turnId: last.id, model: options.model, think: options.think, runId: RUN_ID };
  await answer(session, options, () =>
    lectern.call("editQuestion", { ...input, question: question || last.question }),
  );
}

async function converse(session: Session, options: Options): Promise<void> {
  const { model, think } = options;
  let chatId = options.chat;
  const lines = createInterface({ input: process.stdin, output: process.stderr, prompt: "> " });
  let isOpen = true;
  lines.on("close", () => (isOpen = false));
  // Ctrl+C stops the answer or, if none is being written, leaves.
  lines.on(
    "SIGINT",
    () =>
      void session.lectern.call("stop", { runId: RUN_ID }).then(({ stopped }) => stopped || lines.close()),
  );
  const invite = () => {
    if (!isOpen || !process.stdin.isTTY) return;
    void session.lectern.call("warmUp", { model, think, chatId });
    lines.prompt();
  };
  invite();
  for await (const question of lines) {
    try {
      if (question.trim()) ({ chatId } = await ask(session, options, { question, chatId }));
    } catch (error) {
      warn(`lectern: ${toFailure(error).message}`);
      process.exitCode = 1;
    }
    if (!session.json) print();
    invite();
  }
}

export function addAskCommands(program: Command): void {
  withAnswerOptions(program.command("ask [question...]"))
    .description("answer a question from the documents, with sources")
    .option("--again", "with --chat: replace its last turn, asking the same question unless one is given")
    .option("--batch", "read {query, in?} lines from standard input; each is a new chat")
    .action((words: string[], options: Options, command: Command) => {
      if (options.again && !options.chat) command.error("error: --again needs --chat");
      if (options.batch && options.chat) command.error("error: with --batch each question is a new chat");
      if (!options.again && Boolean(options.batch) === words.length > 0)
        command.error("error: give either a question or --batch");
      return inSession(command, async (session) => {
        if (options.again) return askAgain(session, options, words.join(" "));
        if (!options.batch) return void (await ask(session, options, { question: words.join(" ") }));
        await forEachLine(session, async (line) => {
          await ask(session, options, { ...line, question: (line as { query?: unknown } | null)?.query });
        });
      });
    });

  withAnswerOptions(program.command("chat"))
    .description("ask one question after another; Ctrl+C stops an answer, and Ctrl+D leaves")
    .action((options: Options, command: Command) =>
      inSession(command, (session) => converse(session, options)),
    );
}
