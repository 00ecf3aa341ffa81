import { randomBytes } from "node:crypto";
import { pathsIn } from "../agent/chats/quotations.js";
import { Reading } from "../agent/reading.js";
import { recordedModel } from "../agent/recorded-model.js";
import { inParallel } from "../base/async.js";
import { LecternError, toFailure } from "../base/errors.js";
import { canonicalPath } from "../base/paths.js";
import type { ChatModel } from "../inference/chat/chat-model.js";
import type { ChatModels } from "../inference/chat/chat-models.js";
import type { Scope } from "../search/scope.js";
import type { SettingsFile } from "../settings/settings-file.js";
import { differencesBetween } from "../traces/compare.js";
import { Recorder, tokensIn } from "../traces/recorder.js";
import type { Replay, Trace } from "../traces/trace.js";
import type { Traces } from "../traces/traces.js";
import { lanesFor } from "./lanes.js";
import { ResearchQuotations } from "./quotations.js";
import { phrasesFor } from "./report/phrases.js";
import {
  DEFAULT_SEARCHES,
  type Heading,
  type Project,
  type Research,
  type ResearchEvent,
  type ResearchKind,
} from "./research.js";
import { plan } from "./roles/planner.js";
import type { Work } from "./roles/role.js";
import { BEGIN_SECTION, type Library, type Outcome, researchSection } from "./section.js";
import { Shelf, traceIdOf } from "./shelf.js";
import { beginTrace, extendTrace } from "./trace.js";

interface Parts extends Library {
  settings: SettingsFile;
  chatModels: ChatModels;
  traces: Traces;
  /** Called when anything on the shelf has changed. */
  onChange: () => void;
}

export interface Options {
  model?: string;
  signal: AbortSignal;
  emit?: (event: ResearchEvent) => void;
}

export interface Commission {
  kind: ResearchKind;
  topic: string;
  scope: Scope;
  searches?: number;
  /** A report's, in place of the planner's. */
  outline?: Heading[];
}

const UNREAD = ["pending", "needs-password", "failed", "unavailable", "online-only"];

/** Plans and runs research. Each section is saved as it ends, so a run goes on from there after any kind of stop. */
export class Desk {
  readonly shelf: Shelf;
  readonly quotations: ResearchQuotations;

  constructor(private readonly parts: Parts) {
    this.shelf = new Shelf(parts.store, parts.traces);
    this.quotations = new ResearchQuotations(parts.store, this.shelf, parts.traces);
  }

  /** Saves an outline, and researches nothing yet. A table's has a row for each file. */
  async plan(commission: Commission, options: Options): Promise<Research> {
    const { kind, topic, searches = DEFAULT_SEARCHES[kind], outline } = commission;
    const { store, chatModels } = this.parts;
    // It may be resumed from another working folder.
    const scope = {
      ...commission.scope,
      in: commission.scope.in && [commission.scope.in].flat().map(canonicalPath),
    };
    const { model, notice } = await chatModels.open(options.model);
    const run = this.start(options, model);
    const reading = new Reading(this.parts, run, scope);
    const files = reading.files();
    if (!files.length)
      throw new LecternError(
        "not-found",
        "There are no documents to research here. Add a folder, or look in more of the library.",
      );
    const sections =
      kind === "table"
        ? files.map(({ name, path }) => ({ heading: name, question: topic, path }))
        : (outline ?? (await plan(store, run, reading, topic)));

    const project: Project = {
      id: randomBytes(6).toString("hex"),
      kind,
      topic,
      state: "outline",
      createdAt: Date.now(),
      scope,
      model: model?.info.name ?? options.model ?? null,
      searches,
      ...this.lacksOf({ topic, scope }, notice),
      ...tokensIn(run.recorder),
      ms: run.recorder.elapsed,
    };
    store.db.transaction(() => {
      this.shelf.add(project);
      this.shelf.setOutline(project.id, sections);
      if (kind === "report")
        this.shelf.saveTrace(project.id, beginTrace(project.id, project, run, [...reading.evidence.files]));
    });
    return this.changed(project.id);
  }

  edit(id: string, sections: Heading[]): Research {
    this.parts.store.db.transaction(() => {
      const { kind, state } = this.shelf.project(id);
      if (kind === "table" || state !== "outline")
        throw new LecternError(
          "invalid",
          "Only a report's outline can be edited, and only before it runs. Begin another with the new outline.",
        );
      this.shelf.setOutline(id, sections);
    });
    return this.changed(id);
  }

  /** Researches the sections that are left. A stop or a server's failure gives what there was by then. */
  async run(id: string, options: Options): Promise<Research> {
    const { shelf, parts } = this;
    const project = shelf.project(id);
    if (project.state === "done") return shelf.get(id);
    const { model, notice } = await parts.chatModels.open(options.model ?? project.model ?? undefined);
    options.signal.throwIfAborted();
    const unlock = shelf.lock(id);
    if (!unlock)
      throw new LecternError("unavailable", `Research ${id} is running already. Wait for it, or stop it.`);
    try {
      const lacks = project.state === "outline" && this.lacksOf(project, notice);
      const name = model?.info.name ?? options.model ?? project.model;
      shelf.update(id, { state: "running", failure: undefined, model: name, ...lacks });
      parts.onChange();
      await this.runSections(project, model, options);
      if (shelf.isWanted(id)) shelf.update(id, { state: "done" });
    } catch (error) {
      // Whoever stopped it has said so. If nobody has, the program is ending, and it stays to be resumed.
      if (shelf.isWanted(id) && !options.signal.aborted)
        shelf.update(id, { state: "failed", failure: toFailure(error) });
    } finally {
      unlock();
    }
    return this.changed(id);
  }

  /** Another program that is running it stops at its next step. */
  stop(id: string): void {
    if (this.shelf.isWanted(this.shelf.project(id).id)) this.shelf.update(id, { state: "stopped" });
    this.parts.onChange();
  }

  /** Researches a trace's sections again on today's library, from its recorded output or, given a model, live. */
  async replay(whole: Trace, options: Options): Promise<Replay> {
    const { kind, searches, sections, order } = whole.research ?? {
      kind: "report",
      searches: 1,
      sections: [],
      order: [],
    };
    // The user may have changed the planner's outline, so planning is no part of a replay.
    const first = whole.steps.findIndex(
      (step) => step.kind === "decision" && step.decision === BEGIN_SECTION,
    );
    const recorded = { ...whole, steps: first < 0 ? [] : whole.steps.slice(first) };
    const model = options.model
      ? (await this.parts.chatModels.open(options.model)).model
      : recordedModel(recorded);
    const brief = { kind, searches, topic: whole.question, scope: whole.scope };
    const found = sections.map((heading) => ({ ...heading }));
    let trace = beginTrace(whole.id, brief, this.start(options, model), []);
    for (const position of order) {
      const run = this.start(options, model);
      const outcome = await this.research(brief, sections[position]!, run).catch((error: unknown) => {
        if (options.model || options.signal.aborted) throw error;
        // Today's search has led somewhere that the recording does not go.
        return { finding: undefined, files: [] };
      });
      Object.assign(found[position]!, { finding: outcome.finding });
      trace = extendTrace(trace, { brief, sections: found, position, run, files: outcome.files });
    }
    const differences = differencesBetween(recorded, trace);
    return { same: !differences.length, differences, trace };
  }

  private async runSections(project: Project, model: ChatModel | undefined, options: Options): Promise<void> {
    const { shelf, parts } = this;
    const left = [...shelf.sections(project.id).entries()].filter(([, { finding }]) => !finding);
    const unwanted = new AbortController();
    const signal = AbortSignal.any([options.signal, unwanted.signal]);
    let savedAt = performance.now();
    await inParallel(left, lanesFor(parts.settings.current, model), async ([position, heading]) => {
      const emit = (event: ResearchEvent) => {
        options.emit?.({ ...event, section: position });
        if (event.type === "step" && !shelf.isWanted(project.id)) unwanted.abort();
      };
      let run: Work;
      let outcome: Outcome;
      // A file that was removed meanwhile may have had its quotations cleared, and must not bring them back.
      do outcome = await this.research(project, heading, (run = this.start({ signal, emit }, model)));
      while (!pathsIn({ ...outcome, ...run.recorder }).every((path) => this.isReadable(path)));
      const ms = Math.round(performance.now() - savedAt);
      savedAt += ms;
      parts.store.db.transaction(() => this.save(project.id, position, heading, outcome, run, ms));
      parts.onChange();
    });
  }

  private research(
    { kind, topic, scope, searches }: Pick<Project, "kind" | "topic" | "scope" | "searches">,
    heading: Heading,
    run: Work,
  ): Promise<Outcome> {
    const form = kind === "report" ? "section" : "answer";
    return researchSection(this.parts, run, { ...heading, topic, scope, form, searches });
  }

  private save(
    id: string,
    position: number,
    heading: Heading,
    outcome: Outcome,
    run: Work,
    ms: number,
  ): void {
    const { shelf } = this;
    const project = shelf.project(id);
    const { finding, files, notices } = outcome;
    const section = { ...heading, finding };
    const spent = tokensIn(run.recorder);
    shelf.setSection(id, position, section);
    shelf.update(id, {
      notices: [...new Set([...project.notices, ...notices])],
      promptTokens: project.promptTokens + spent.promptTokens,
      outputTokens: project.outputTokens + spent.outputTokens,
      ms: project.ms + ms,
    });
    const traceId = traceIdOf(project, position);
    const earlier =
      this.parts.traces.find(traceId) ?? beginTrace(traceId, project, this.start(run, run.model), []);
    const part =
      project.kind === "report"
        ? { sections: shelf.sections(id), position }
        : { sections: [section], position: 0 };
    shelf.saveTrace(id, extendTrace(earlier, { brief: project, ...part, run, files }));
  }

  private isReadable(path: string): boolean {
    return Boolean(this.parts.store.files.get(path)?.contentId);
  }

  /** What it has to do without. */
  private lacksOf({ topic, scope }: Pick<Project, "topic" | "scope">, aboutModel?: string) {
    const { files } = this.parts.store;
    const listed = scope.in?.length
      ? [scope.in].flat().flatMap((folder) => files.list(folder))
      : files.list();
    const unread = listed.filter(({ status, passages }) => UNREAD.includes(status) && !passages).length;
    const notices = [
      ...(aboutModel ? [aboutModel] : []),
      ...(unread ? [phrasesFor(topic).unread(unread)] : []),
    ];
    return { notices, unread };
  }

  private start({ signal, emit = () => {} }: Pick<Options, "signal" | "emit">, model?: ChatModel): Work {
    const recorder = new Recorder((step) => emit({ type: "step", step }));
    return { settings: this.parts.settings.current, recorder, signal, emit, model };
  }

  private changed(id: string): Research {
    this.parts.onChange();
    return this.shelf.get(id);
  }
}
