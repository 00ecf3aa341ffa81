import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { createInterface, type Interface } from "node:readline";
import type { Command } from "commander";
import type { Turn } from "../../agent/answer.js";
import type { Input } from "../../api/lectern.js";
import { LecternError, messageOf, toFailure } from "../../base/errors.js";
import { askOnTerminal, canAsk } from "../approvals.js";
import { forEachLine } from "../batch.js";
import { collect } from "../input.js";
import { print, warn } from "../output.js";
import { isScoped, scopeOf, type ScopeOptions, withScopeOptions } from "../scope-options.js";
import { inSession, type Session } from "../session.js";

const RUN_ID = "cli";

interface Options extends ScopeOptions {
  model?: string;
  chat?: string;
  think?: boolean;
  thoughts?: boolean;
  batch?: boolean;
  again?: boolean;
  image?: string[];
  /** The terminal, where the command is already reading it. */
  lines?: Interface;
}

const withAnswerOptions = (command: Command) =>
  withScopeOptions(command)
    .option("--model <name>", 'an Ollama model, or "openai:NAME" (default: the chatModel setting)')
    .option("--chat <id>", "continue this chat")
    .option("--image <file>", "attach a picture, for a model with vision; repeat it for more", collect)
    .option("--think", "let the model think first (default: if it does so natively)")
    .option("--no-think", "answer without thinking")
    .option("--thoughts", "show the model's thoughts on standard error");

const attached = (path: string) =>
  readFile(path, "base64").then(
    (data) => ({ name: basename(path), data }),
    (error: unknown) => {
      throw new LecternError("invalid", `${path} cannot be attached (${messageOf(error)}).`);
    },
  );

/** What every way of asking tells the core. */
const runOf = ({ model, think, batch }: Options) => ({
  model,
  think,
  runId: RUN_ID,
  canApprove: !batch && canAsk(),
});

/** Reports one answer. */
async function answer(
  { lectern, json, report }: Session,
  options: Options,
  call: () => Promise<Turn>,
): Promise<Turn> {
  const { followAnswer } = await import("../answer-printer.js");
  const finish = json ? () => {} : followAnswer(lectern, RUN_ID, Boolean(options.thoughts));
  const stopAsking = askOnTerminal(lectern, RUN_ID, options.lines);
  try {
    const turn = await call();
    report(turn, finish);
    if (turn.failure && json) warn(`lectern: ${turn.failure.message}`);
    if (turn.failure) process.exitCode = 1;
    return turn;
  } finally {
    stopAsking();
    finish();
  }
}

async function ask(session: Session, options: Options, asked: object): Promise<Turn> {
  const { canApprove, runId, ...defaults } = runOf(options);
  const images = await Promise.all((options.image ?? []).map(attached));
  const input = {
    ...scopeOf(options),
    ...defaults,
    chatId: options.chat,
    images,
    ...asked,
    runId,
    canApprove,
  } as Input<"ask">;
  return answer(session, options, () => session.lectern.call("ask", input));
}

/** Answers a chat's last question again or, given another, that one in its place. */
async function askAgain(session: Session, options: Options, question: string): Promise<void> {
  const { lectern } = session;
  const { turns } = await lectern.call("chat", { chatId: options.chat! });
  const last = turns.at(-1)!;
  const input = { turnId: last.id, ...runOf(options) };
  await answer(session, options, () =>
    lectern.call("editQuestion", { ...input, question: question || last.question }),
  );
}

async function converse(session: Session, options: Options): Promise<void> {
  const { model, think } = options;
  let { chat: chatId, image } = options;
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
      if (question.trim()) {
        const withPictures = { ...options, lines, image };
        // They go with the first question alone.
        image = [];
        ({ chatId } = await ask(session, withPictures, { question, chatId }));
      }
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
      if (options.again && (options.image || isScoped(options)))
        command.error("error: --again keeps the scope and the pictures of the last question");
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
