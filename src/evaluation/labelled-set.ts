import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import * as z from "zod";
import { LecternError, messageOf } from "../base/errors.js";
import { validate } from "../base/validate.js";

const id = z.union([z.string(), z.number()]).transform(String);

const questionLine = z.object({
  _id: id.optional(),
  text: z.string().min(1),
  answerable: z.boolean().default(true),
  /** Any one of them will do. */
  answers: z.array(z.string().min(1)).default([]),
  /** The document that answers. With `evidence_pages`, the question is asked of that document alone. */
  doc: z.string().optional(),
  evidence_pages: z.array(z.int()).optional(),
  /** For a question that needs several documents, the words needed from each. */
  evidence: z.array(z.object({ doc: id, text: z.string() })).default([]),
});

const corpusLine = z.object({ _id: id, title: z.string().default(""), text: z.string() });

/** Documents are named by the end of their path. */
export interface Question {
  text: string;
  answerable: boolean;
  answers: string[];
  /** How relevant each labelled document is. */
  grades: Map<string, number>;
  pages: number[];
  evidence: { doc: string; text: string }[];
  /** The one document to search. */
  within?: string;
}

export interface LabelledSet {
  questions: Question[];
  /** Gives the folder of the set's documents, writing them into `scratch` if need be. Absent for questions about the user's library. */
  documents?: (scratch: string) => string;
}

/** Reads a BEIR folder, a folder of `questions.jsonl` with or without `docs/`, or such a file by itself. */
export function readLabelledSet(path: string): LabelledSet {
  const first = (...names: string[]) => names.map((name) => join(path, name)).find(existsSync);
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) return { questions: ownQuestions(path) };

  const [own, docs] = [first("questions.jsonl"), first("docs")];
  if (own) return { questions: ownQuestions(own), documents: docs ? () => docs : undefined };

  const [corpus, queries, qrels] = [
    first("corpus.jsonl", "corpus.jsonl.gz"),
    first("queries.jsonl"),
    first("qrels.tsv", "qrels/test.tsv"),
  ];
  if (!corpus || !queries || !qrels)
    throw new LecternError(
      "not-found",
      `${path} is not a labelled set: it needs questions.jsonl, or corpus.jsonl, queries.jsonl and qrels.tsv.`,
    );
  return {
    questions: beirQuestions(queries, qrels),
    documents: (scratch) => writeCorpus(corpus, join(scratch, "docs")),
  };
}

function ownQuestions(file: string): Question[] {
  return jsonLines(file, questionLine).map(({ doc, evidence_pages: pages, ...line }) => ({
    ...line,
    grades: new Map(
      [...(doc ? [doc] : []), ...line.evidence.map((each) => each.doc)].map((name) => [name, 1]),
    ),
    pages: pages ?? [],
    within: pages && doc,
  }));
}

const fileNameOf = (documentId: string) => `${encodeURIComponent(documentId).replace(/^\./, "%2E")}.txt`;

function beirQuestions(queries: string, qrels: string): Question[] {
  const grades = new Map<string, Map<string, number>>();
  for (const line of linesOf(qrels)) {
    const [query = "", document = "", grade] = line.split("\t");
    // The header's grade is not a number.
    if (Number(grade) > 0)
      grades.set(
        query,
        (grades.get(query) ?? new Map<string, number>()).set(fileNameOf(document), Number(grade)),
      );
  }
  return jsonLines(queries, questionLine)
    .filter(({ _id = "", answerable }) => grades.has(_id) || !answerable)
    .map(({ _id = "", text, answerable, answers, evidence }) => ({
      text,
      answerable,
      answers,
      grades: grades.get(_id) ?? new Map<string, number>(),
      pages: [],
      evidence: evidence.map((each) => ({ ...each, doc: fileNameOf(each.doc) })),
    }));
}

function writeCorpus(corpus: string, folder: string): string {
  if (existsSync(folder)) return folder;
  mkdirSync(folder, { recursive: true });
  for (const { _id, title, text } of jsonLines(corpus, corpusLine))
    writeFileSync(join(folder, fileNameOf(_id)), title ? `${title}\n\n${text}` : text);
  return folder;
}

function linesOf(file: string): string[] {
  const bytes = readFileSync(file);
  return new TextDecoder().decode(file.endsWith(".gz") ? gunzipSync(bytes) : bytes).split(/\r?\n/);
}

function jsonLines<Schema extends z.ZodType>(file: string, schema: Schema): z.output<Schema>[] {
  return linesOf(file).flatMap((line, i) => {
    if (!line.trim()) return [];
    const where = `${file}, line ${i + 1}`;
    try {
      return [validate(schema, JSON.parse(line), where)];
    } catch (error) {
      throw error instanceof LecternError
        ? error
        : new LecternError("invalid", `${where} is not JSON (${messageOf(error)}).`);
    }
  });
}
