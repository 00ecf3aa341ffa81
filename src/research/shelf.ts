import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathsIn } from "../agent/chats/quotations.js";
import { SeenFiles } from "../agent/chats/seen-files.js";
import { LecternError } from "../base/errors.js";
import { namesAmong } from "../base/paths.js";
import { tryLock } from "../store/lock.js";
import type { Store } from "../store/store.js";
import type { Trace } from "../traces/trace.js";
import type { Traces } from "../traces/traces.js";
import { compose } from "./report/compose.js";
import { asDocument } from "./report/markdown.js";
import { phrasesFor } from "./report/phrases.js";
import {
  type Project,
  type Research,
  type ResearchState,
  type ResearchSummary,
  type Section,
} from "./research.js";

type Row = { state: ResearchState; project: string };

/** A report has one trace. A table may have thousands of rows, so each has its own. */
export const traceIdOf = ({ id, kind }: Project, position: number): string =>
  kind === "report" ? id : `${id}-${position + 1}`;

/** The saved research. Several programs may read it, and one at a time may run a piece of it. */
export class Shelf {
  readonly seen: SeenFiles;

  constructor(
    private readonly store: Store,
    private readonly traces: Traces,
  ) {
    this.seen = new SeenFiles(store, "research");
  }

  /** The latest first. */
  list(): ResearchSummary[] {
    return this.store.db
      .all<Row>("SELECT state, project FROM research ORDER BY createdAt DESC")
      .map((row) => this.projectOf(row))
      .map(({ id, kind, topic, state, createdAt }) => ({ id, kind, topic, state, createdAt }));
  }

  project(id: string): Project {
    const row = this.store.db.get<Row>("SELECT state, project FROM research WHERE id = ?", id);
    if (row) return this.projectOf(row);
    throw new LecternError("not-found", `There is no research ${id}. "lectern reports" lists what there is.`);
  }

  sections(id: string): Section[] {
    const sql = "SELECT section FROM researchSections WHERE researchId = ? ORDER BY position";
    return this.store.db.column<string>(sql, id).map((json) => JSON.parse(json) as Section);
  }

  /** As far as it has come. Its citations say whether their files have changed since. */
  get(id: string): Research {
    const project = this.project(id);
    const composed = compose(project, this.sections(id));
    // No export may pass for one on files that it could not see.
    const gaps = [
      ...composed.gaps,
      ...(project.unread ? [phrasesFor(project.topic).unread(project.unread)] : []),
    ];
    // A file may have been renamed since.
    const checked = composed.citations.map((each) => this.seen.checked(id, each));
    const nameOf = namesAmong(checked.map(({ path }) => path));
    const report = {
      ...composed,
      gaps,
      citations: checked.map((each) => ({ ...each, name: nameOf(each.path) })),
    };
    const sections = report.sections.map((section, i) => ({
      ...section,
      ...(section.blocks && { traceId: traceIdOf(project, i) }),
    }));
    return {
      ...project,
      ...report,
      sections,
      sentences: sections.flatMap(({ blocks = [] }) =>
        blocks.flatMap((block) => (block.type === "note" ? [] : block.lines)),
      ),
      report: asDocument(project.kind, report),
      ...(project.kind === "report" && { traceId: id }),
    };
  }

  add({ state, ...project }: Project): void {
    const sql = "INSERT INTO research VALUES (?, ?, ?, ?)";
    this.store.db.run(sql, project.id, project.createdAt, state, JSON.stringify(project));
  }

  update(id: string, changes: Partial<Project>): void {
    const { state, ...project } = { ...this.project(id), ...changes };
    const sql = "UPDATE research SET state = coalesce(?, state), project = ? WHERE id = ?";
    this.store.db.run(sql, changes.state ?? null, JSON.stringify(project), id);
  }

  /** False once any program has stopped or deleted it. */
  isWanted(id: string): boolean {
    return this.store.db.number("SELECT count(*) FROM research WHERE id = ? AND state = 'running'", id) > 0;
  }

  setOutline(id: string, sections: Section[]): void {
    this.store.db.run("DELETE FROM researchSections WHERE researchId = ?", id);
    sections.forEach((section, position) => this.setSection(id, position, section));
  }

  setSection(id: string, position: number, section: Section): void {
    const sql = "INSERT OR REPLACE INTO researchSections VALUES (?, ?, ?)";
    this.store.db.run(sql, id, position, JSON.stringify(section));
  }

  saveTrace(id: string, trace: Trace): void {
    this.seen.add(id, new Map(pathsIn(trace).map((path) => [path, trace.files.includes(path)])));
    this.traces.save(trace, null, id);
  }

  /** Its traces go with it. */
  delete(id: string): void {
    this.store.db.run("DELETE FROM research WHERE id = ?", this.project(id).id);
    this.store.db.emptyLog();
  }

  /** Returns its release, or undefined if the research is being run. */
  lock(id: string): (() => void) | undefined {
    const folder = join(this.store.folder, "research");
    mkdirSync(folder, { recursive: true });
    const path = join(folder, `${id}.lock`);
    const unlock = tryLock(path);
    return (
      unlock &&
      (() => {
        unlock();
        if (!this.isWanted(id)) rmSync(path, { force: true });
      })
    );
  }

  private projectOf({ state, project: json }: Row): Project {
    const project = JSON.parse(json) as Project;
    const unlock = state === "running" && this.lock(project.id);
    if (unlock) unlock();
    return { ...project, state: unlock ? "interrupted" : state };
  }
}
