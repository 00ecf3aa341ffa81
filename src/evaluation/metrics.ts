import { sep } from "node:path";
import type { Passage } from "../search/result.js";
import type { Question } from "./labelled-set.js";

type Found = Pick<Passage, "path" | "page" | "text">;

const CUTOFF = 10;
/** Of a long answer, the middle is enough: labels often start or end in the next sentence. */
const ANSWER_WINDOW = 60;
/** Where only a page or a document is labelled, a scrap of it does not count. */
const LEAST_SOURCE_CHARACTERS = 250;

/** A label names a document by its path or by the end of it. */
export const isDocument = (path: string, label: string): boolean =>
  `${sep}${path}`.endsWith(`${sep}${label.replaceAll("/", sep)}`);

/** At most `limit`, spread evenly. */
export const evenSample = <T>(items: T[], limit = Infinity): T[] =>
  items.length <= limit
    ? items
    : Array.from({ length: limit }, (_, i) => items[Math.floor((i * items.length) / limit)]!);

export const mean = (values: number[]): number | undefined =>
  values.length ? values.reduce((sum, value) => sum + value, 0) / values.length : undefined;

/** By nearest rank. */
export const percentile = (values: number[], share: number): number | undefined =>
  values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(values.length * share) - 1)];

/** nDCG, recall and reciprocal rank at 10, as trec_eval defines them. What is ranked is documents or, where they are labelled, pages. */
export function rankingMetrics(
  { grades, pages }: Question,
  passages: Found[],
): { ndcg: number; recall: number; mrr: number } {
  const units = new Map(
    passages.map((each) => [pages.length ? `${each.page}:${each.path}` : each.path, each]),
  );
  // A label scores once, though it may fit several files of one name.
  const unscored = new Map(grades);
  const gains = [...units.values()].slice(0, CUTOFF).map(({ path, page }) => {
    const [label = "", grade = 0] = [...unscored].find(([label]) => isDocument(path, label)) ?? [];
    if (pages.length) return pages.includes(page!) ? grade : 0;
    unscored.delete(label);
    return grade;
  });
  const ideal = pages.length ? [...new Set(pages)].map(() => 1) : [...grades.values()].sort((a, b) => b - a);
  const discounted = (values: number[]) =>
    values.slice(0, CUTOFF).reduce((sum, gain, i) => sum + gain / Math.log2(i + 2), 0);
  const first = gains.findIndex((gain) => gain > 0);
  return {
    ndcg: discounted(gains) / discounted(ideal),
    recall: gains.filter((gain) => gain > 0).length / ideal.length,
    mrr: first < 0 ? 0 : 1 / (first + 1),
  };
}

const squeezed = (text: string) => text.normalize("NFKC").replace(/\s+/g, "").toLowerCase();

/** Whether the evidence holds what the labels say that the answer needs. */
export function holdsEvidence({ grades, pages, answers, evidence }: Question, passages: Found[]): boolean {
  const textFrom = (label?: string) =>
    passages
      .filter(
        ({ path, page }) => (!label || isDocument(path, label)) && (!pages.length || pages.includes(page!)),
      )
      .map(({ text }) => text)
      .join("");
  const holds = (label: string | undefined, words: string) => {
    const wanted = squeezed(words);
    const start = Math.max(0, (wanted.length - ANSWER_WINDOW) >> 1);
    return squeezed(textFrom(label)).includes(wanted.slice(start, start + ANSWER_WINDOW));
  };
  const labels = [...grades.keys()];
  if (labels.length > 1 && evidence.length) return evidence.every(({ doc, text }) => holds(doc, text));
  if (answers.length && !pages.length)
    return (labels.length ? labels : [undefined]).some((label) =>
      answers.some((answer) => holds(label, answer)),
    );
  return labels.some((label) => textFrom(label).length >= LEAST_SOURCE_CHARACTERS);
}
