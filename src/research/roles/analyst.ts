import { basename, dirname } from "node:path";
import * as z from "zod";
import { agrees, type Figure } from "../../agent/citations/figures.js";
import { type Span, spansOf } from "../../agent/citations/spans.js";
import { differingDenial } from "../../agent/citations/negation.js";
import { labelOf, type Piece } from "../../agent/evidence.js";
import type { ModelRun } from "../../agent/loop/model-call.js";
import type { Comparison } from "../research.js";
import { amountsOf, isTelling, quotationOf } from "../statements.js";
import { shareIn } from "../wording.js";
import { consultFor, type Work } from "./role.js";

const MOST_COMPARISONS = 2;
/** The share of their words that two sentences must have in common: for a model to judge them, and to stand without one. */
const LEAST_LIKENESS = { judged: 0.4, alone: 0.6 };

const reply = z.object({ verdict: z.enum(["unrelated", "comparable", "contradictory"]) });

const sourceOf = ({ piece }: Span) => piece.sources[0]!;
const passageOf = (span: Span) => sourceOf(span).passage;

/**
 * Sets side by side the sentences of different documents that say much the same with other figures, or with a denial.
 * The program finds them and a model only judges them, so a comparison is always the documents' own words.
 */
export async function analyse(run: Work, pieces: Piece[], question: string): Promise<Comparison[]> {
  const { model } = run;
  const comparisons: Comparison[] = [];
  const spans = pieces
    .flatMap(spansOf)
    .filter((span) => isTelling(span) && shareIn(question, span.text) > 0)
    .sort((a, b) => shareIn(question, b.text) - shareIn(question, a.text));
  for (const group of groupsOf(spans, LEAST_LIKENESS[model ? "judged" : "alone"]).slice(
    0,
    MOST_COMPARISONS,
  )) {
    const verdict = model && (await judge({ ...run, model }, group));
    if (verdict === "unrelated") continue;
    const isDenied = group.some((span) => differingDenial(span.text, group[0]!.text));
    // Two years' figures differ, and do not disagree.
    // And a small model calls any two sentences contradictory, so its word alone makes no conflict.
    const isOneClaim = group.every((span) => likeness(group[0]!, span) >= LEAST_LIKENESS.alone);
    const isConflict =
      (verdict ? verdict === "contradictory" : isDenied) && isOneClaim && areOfOneTime(group);
    if (isConflict || group.every((span) => amountsOf(span).length > 0))
      comparisons.push({ verdict: isConflict ? "conflict" : "figures", statements: group.map(quotationOf) });
  }
  return comparisons;
}

/** Each group has at most one sentence of a document, and not all of them agree. */
function groupsOf(spans: Span[], leastLikeness: number): Span[][] {
  const groups: Span[][] = [];
  for (const first of spans) {
    if (groups.flat().includes(first)) continue;
    const alike = spans
      .filter((span) => !groups.flat().includes(span) && likeness(first, span) >= leastLikeness)
      .filter((span) => haveLikeFigures(first, span) || differingDenial(span.text, first.text))
      .sort((a, b) => likeness(first, b) - likeness(first, a));
    const group = [first, ...alike].filter(
      (span, i, all) => all.findIndex((other) => passageOf(other).path === passageOf(span).path) === i,
    );
    if (group.some((span) => differ(first, span)))
      groups.push(group.sort((a, b) => passageOf(a).path.localeCompare(passageOf(b).path)));
  }
  return groups;
}

function likeness(a: Span, b: Span): number {
  const [own, other] = [a, b].map(({ terms }) => [...terms].filter((term) => !/^\d+$/.test(term))) as [
    string[],
    string[],
  ];
  return (2 * own.filter((term) => other.includes(term)).length) / (own.length + other.length || 1);
}

const haveLikeFigures = (a: Span, b: Span) =>
  amountsOf(a).some(({ kind }) => amountsOf(b).some((other) => other.kind === kind));

function differ(a: Span, b: Span): boolean {
  const isIn = (span: Span, own: Span) => (figure: Figure) =>
    amountsOf(span).some((other) => agrees(figure, other, span.scales) || agrees(other, figure, own.scales));
  const hasOwnFigure = (span: Span, other: Span) => !amountsOf(span).every(isIn(other, span));
  return (hasOwnFigure(a, b) && hasOwnFigure(b, a)) || (a !== b && Boolean(differingDenial(b.text, a.text)));
}

/** By the years in each sentence or, failing those, in its document's name and title, or its folder's name. */
function areOfOneTime(group: Span[]): boolean {
  const yearsIn = (text: string) => text.match(/(?<!\d)(?:19|20)\d\d(?![\d-]*n?CoV|\d)/gi)?.join();
  const times = group.flatMap((span) => {
    const passage = passageOf(span);
    const named = `${labelOf(sourceOf(span))} ${passage.title ?? ""}`;
    return yearsIn(span.text) ?? yearsIn(named) ?? yearsIn(basename(dirname(passage.path))) ?? [];
  });
  return new Set(times).size <= 1;
}

async function judge(run: ModelRun, group: Span[]) {
  const written = await consultFor(run, reply, {
    purpose: "analyse",
    instruction:
      `${group.map((span) => `${labelOf(sourceOf(span))}: ${span.text}`).join("\n")}\n\n` +
      'Are these statements "unrelated", "comparable" (one measure, for different things or times), ' +
      'or "contradictory" (they cannot all be true)? Reply as JSON: {"verdict":"…"}',
    maxTokens: 20,
  });
  return reply.safeParse(written).data?.verdict;
}
