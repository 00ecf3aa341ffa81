import { randomBytes } from "node:crypto";
import { LecternError } from "../base/errors.js";
import { canonicalPath } from "../base/paths.js";
import type { Host } from "../base/processes/host.js";
import type { ChatModel, Picture } from "../inference/chat/chat-model.js";
import type { ChatModels } from "../inference/chat/chat-models.js";
import { ranOutOfMemory } from "../inference/chat/faults.js";
import type { Models } from "../inference/models.js";
import { filesInScope, isWholeLibrary, type Scope } from "../search/scope.js";
import type { Searcher } from "../search/searcher.js";
import type { SettingsFile } from "../settings/settings-file.js";
import type { Store } from "../store/store.js";
import { differencesBetween } from "../traces/compare.js";
import { Recorder } from "../traces/recorder.js";
import type { Replay, TraceInput } from "../traces/trace.js";
import { Traces } from "../traces/traces.js";
import type { AnswerEvent, Turn } from "./answer.js";
import { Chats } from "./chats/chats.js";
import { foldedPast, pastOf } from "./chats/history.js";
import { pathsIn, Quotations } from "./chats/quotations.js";
import { libraryTools } from "./library-tools.js";
import type { Approver } from "./loop/approval.js";
import { Budget } from "./loop/budget.js";
import { callModel, type Run } from "./loop/model-call.js";
import { protocolFor } from "./loop/protocol.js";
import { Toolbox } from "./loop/tool.js";
import { Memories } from "./memory/memories.js";
import { statementsIn } from "./memory/statements.js";
import { openingOf, systemFor } from "./prompt.js";
import { leansOnChat } from "./question/follow-up.js";
import { Reading } from "./reading.js";
import { recordedModel } from "./recorded-model.js";
import { respond, type Response } from "./respond.js";
import { mentionsPicture } from "./tools/cues.js";
import { localTime } from "./tools/extras.js";
import { McpServers } from "./tools/mcp/servers.js";
import { configuredTools, noOutsideTools, recordedTools } from "./tools/outside.js";
import { cannotSee } from "./tools/pictures.js";

interface Parts {
  store: Store;
  settings: SettingsFile;
  searcher: Searcher;
  models: Models;
  chatModels: ChatModels;
  host: Host;
}

export interface Options {
  /** The default is the `chatModel` setting. */
  model?: string;
  think?: boolean;
  signal: AbortSignal;
  emit?: (event: AnswerEvent) => void;
  /** Puts to the user each call that reaches outside the library. Without one, the answer is no. */
  approver?: Approver;
}

export interface Question {
  question: string;
  scope: Scope;
  chatId?: string;
  pictures?: Picture[];
  /** It and the turns after it go, once there is something to put in their place. */
  replaces?: Turn;
}

/** How many turns back a follow-up may still be about a picture. */
const PICTURE_TURNS = 4;

const newId = () => randomBytes(6).toString("hex");

/** Answers questions about one library, and keeps the chats, traces and memories that come of it. */
export class Agent {
  readonly chats: Chats;
  readonly traces: Traces;
  readonly memories: Memories;
  readonly quotations: Quotations;
  readonly mcpServers: McpServers;

  constructor(private readonly parts: Parts) {
    const { store, settings, models } = parts;
    this.chats = new Chats(store);
    this.traces = new Traces(store.db, settings);
    this.memories = new Memories(store.db, () => models.embedder(settings.current.embedder));
    this.quotations = new Quotations(store, this.chats, this.traces);
    this.mcpServers = new McpServers(store.folder, settings);
  }

  async ask(
    { question, scope: given, chatId: known, replaces, pictures }: Question,
    options: Options,
  ): Promise<Turn> {
    const { store, chatModels } = this.parts;
    const run = this.start(options);
    // The turn may be asked again from another working folder.
    const scope = { ...given, in: given.in && [given.in].flat().map(canonicalPath) };
    if (!isWholeLibrary(scope)) filesInScope(store, scope);
    const saved = known ? this.chats.turnsOf(known) : [];
    const earlier = replaces
      ? saved.slice(
          0,
          saved.findIndex(({ turn }) => turn.id === replaces.id),
        )
      : saved;
    const { model, notice } = await chatModels.open(options.model);
    if (pictures && !model?.info.vision) throw new LecternError("invalid", cannotSee(model?.info.name));
    const [id, chatId] = [newId(), known ?? newId()];
    run.emit({ type: "started", chatId, turnId: id, model: model?.info.name ?? null });

    const { folded, ...past } = await foldedPast({ ...run, model }, earlier);
    const focus = this.chats.focusOf(earlier);
    const input = { ...past, focus, question, scope, think: thinks(model, options), now: localTime() };
    const looksBack = model?.info.vision && (mentionsPicture(question) || leansOnChat(question));
    const lastShown = earlier.slice(-PICTURE_TURNS).findLast(({ turn }) => turn.pictures)?.turn.pictures;
    const response = await this.respond(
      run,
      model,
      { ...input, pictures: pictures ?? (looksBack ? lastShown : undefined) },
      configuredTools(this.mcpServers, options.approver),
    );
    const turn: Turn = { id, chatId, traceId: id, ...response.turn, ...(pictures && { pictures }) };
    if (notice) turn.notices.unshift(notice);
    if (model && turn.failure && ranOutOfMemory(turn.failure.message))
      turn.failure.smallerModel = await chatModels.smallerThan(model.info);

    const trace = { id, ...response.trace };
    store.db.transaction(() => {
      // A chat that was deleted meanwhile stays deleted, and a retry that came to nothing replaces nothing.
      if (known && !this.chats.list().some((chat) => chat.id === known)) return;
      if (replaces?.answer && !turn.answer) return;
      if (replaces) this.chats.deleteFrom(replaces);
      const kept = run.settings.memory ? statementsIn(question).statements : [];
      for (const statement of kept) this.memories.add(statement);
      if (kept.length) run.recorder.add({ kind: "memory", recalled: [], kept });
      const files = new Map(pathsIn(trace).map((path) => [path, trace.files.includes(path)]));
      this.chats.add({ turn, summary: past.summary, folded }, files);
      this.traces.save(trace, id);
    });
    return this.chats.withChanges(turn);
  }

  /** Answers a question by itself, with no memories and no tools from outside, and keeps nothing of it. */
  async tryOut(question: string, scope: Scope, options: Options): Promise<Response> {
    const run = this.start(options);
    const { model } = await this.parts.chatModels.open(options.model);
    const input = {
      question,
      scope,
      history: [],
      summary: "",
      think: thinks(model, options),
      now: localTime(),
    };
    return this.respond({ ...run, settings: { ...run.settings, memory: false } }, model, input);
  }

  /** Runs a trace again on today's library, from its recorded output or, given a model, live. */
  async replay(traceId: string, options: Options): Promise<Replay> {
    const recorded = this.traces.get(traceId);
    const model = options.model
      ? (await this.parts.chatModels.open(options.model)).model
      : recordedModel(recorded);
    const { question, scope, think, history, summary, focus, now, pictures } = recorded;
    if (pictures && !model?.info.vision) throw new LecternError("invalid", cannotSee(model?.info.name));
    const input = { question, scope, think, history, summary, focus, now, pictures };
    const { turn, trace } = await this.respond(this.start(options), model, input, recordedTools(recorded));
    options.signal.throwIfAborted();
    if (options.model && turn.failure) throw new LecternError(turn.failure.code, turn.failure.message);
    const replayed = { id: traceId, ...trace };
    const differences = differencesBetween(recorded, replayed);
    return { same: !differences.length, differences, trace: replayed };
  }

  /** Has the server load the model and read all of the next prompt that is known already. */
  async warmUp(chatId: string | undefined, options: Options): Promise<boolean> {
    const run = this.start(options);
    const reading = new Reading(this.parts, run, {});
    const [{ model }] = await Promise.all([
      this.parts.chatModels.open(options.model),
      reading.trial("warm up"),
    ]);
    // A hosted server is always warm, and would charge for this.
    if (!model || model.info.remote) return false;
    const budget = new Budget(model.info);
    const offer = protocolFor(model.info.tools).offer(
      systemFor(model.info),
      new Toolbox(libraryTools(reading)),
    );
    const past = pastOf(chatId ? this.chats.turnsOf(chatId) : [], budget);
    const messages = [
      ...offer.messages,
      ...openingOf({ ...past, question: "?" }, budget.prompt / 2).messages,
    ];
    await callModel(
      { ...run, model },
      { ...offer, purpose: "answer", messages, think: thinks(model, options), maxTokens: 1 },
    );
    return true;
  }

  private start({ signal, emit = () => {} }: Options): Run {
    const recorder = new Recorder((step) => emit({ type: "step", step }));
    return { settings: this.parts.settings.current, recorder, signal, emit };
  }

  private respond(
    run: Run,
    model: ChatModel | undefined,
    input: TraceInput,
    outside = noOutsideTools,
  ): Promise<Response> {
    return respond({ ...this.parts, memories: this.memories, outside }, { ...run, model }, input);
  }
}

const thinks = (model: ChatModel | undefined, { think }: Options) => think ?? model?.info.thinking ?? false;
