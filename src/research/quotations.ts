import { basename } from "node:path";
import { CLEARED, clearTrace } from "../agent/chats/quotations.js";
import type { Store } from "../store/store.js";
import type { Traces } from "../traces/traces.js";
import { type ResearchSummary, type Section, type Statement, statementsOf } from "./research.js";
import { type Shelf, traceIdOf } from "./shelf.js";

/** The words of documents that live on in research and its traces. */
export class ResearchQuotations {
  constructor(
    private readonly store: Store,
    private readonly shelf: Shelf,
    private readonly traces: Traces,
  ) {}

  /** The research that drew on these files or folders, and how many traces may hold their words. */
  of(paths: string[]): { research: ResearchSummary[]; traces: number } {
    const { sightings } = this.shelf.seen.find(paths);
    const ids = new Set(sightings.map(({ id }) => id));
    return {
      research: this.shelf.list().filter((each) => sightings.some(({ id, used }) => used && id === each.id)),
      traces: [...ids].flatMap((id) => this.traceIds(id, sightings)).length,
    };
  }

  /** Erases the sentences that rest on them, and whatever else a model wrote after reading them that has no source. */
  clear(paths: string[]): void {
    const { db } = this.store;
    const { sightings, isMeant } = this.shelf.seen.find(paths);
    db.transaction(() => {
      for (const id of new Set(sightings.map(({ id }) => id))) {
        for (const traceId of this.traceIds(id, sightings)) clearTrace(this.traces, traceId, isMeant);
        if (!sightings.some((each) => each.id === id && each.used)) continue;
        const { kind } = this.shelf.project(id);
        for (const [position, section] of this.shelf.sections(id).entries())
          if (kind === "report" || isMeant(section.path!))
            this.shelf.setSection(id, position, without(section, kind === "report", isMeant));
      }
      this.shelf.seen.forget(sightings);
    });
    db.emptyLog();
  }

  /** The stored traces of this research that may have seen these files. */
  private traceIds(id: string, sightings: { path: string }[]): string[] {
    const project = this.shelf.project(id);
    const seen = new Set(sightings.map(({ path }) => path));
    const rows = this.shelf
      .sections(id)
      .flatMap(({ path = "" }, i) => (seen.has(path) ? traceIdOf(project, i) : []));
    const stored = this.store.db.column<string>("SELECT id FROM traces WHERE researchId = ?", id);
    return project.kind === "report" ? stored : stored.filter((traceId) => rows.includes(traceId));
  }
}

function without(section: Section, isPlanned: boolean, isMeant: (path: string) => boolean): Section {
  const { finding, path } = section;
  const isKept = ({ sources }: Statement) => !sources.some(({ path }) => isMeant(path));
  const all = statementsOf(finding);
  // The planner may have worded a heading from the one document that its section came to rest on.
  const isItsOwn = isPlanned && (path ? isMeant(path) : all.length > 0 && !all.some(isKept));
  return {
    ...section,
    ...(isItsOwn && {
      heading: path ? basename(path) : CLEARED,
      question: path ? section.question : CLEARED,
    }),
    finding: finding && {
      ...finding,
      statements: finding.statements.filter(isKept),
      comparisons: finding.comparisons.filter(({ statements }) => statements.every(isKept)),
      gaps: finding.gaps.filter((gap) => gap === section.question),
      cleared: finding.cleared || !all.every(isKept),
    },
  };
}
