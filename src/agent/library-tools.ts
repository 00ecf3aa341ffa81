import { z } from "zod";
import { fold } from "../base/text/words.js";
import { shown } from "./evidence.js";
import { fitting } from "./loop/budget.js";
import { type Tool, tool } from "./loop/tool.js";
import type { NamedFile, Reading } from "./reading.js";

const LISTED_FILES = 50;
const READ_TOKENS = 1200;

/** Models often write a number as a string. */
const count = (most = 1_000_000) => z.coerce.number().int().min(1).max(most).optional();

export const libraryTools = (reading: Reading): Tool[] => [
  tool({
    name: "search_knowledge_base",
    description: "Search the documents.",
    input: z.object({ query: z.string().trim().min(1), top_k: count(20) }),
    async run({ query, top_k }) {
      const found = await reading.search(query, "model", top_k);
      if (!found.length) return { text: "Nothing was found.", nothingNew: true };
      const texts = found.map((numbered) =>
        numbered.isNew ? shown(numbered) : `[${numbered.n}] See above.`,
      );
      return { text: texts.join("\n\n"), nothingNew: !found.some(({ isNew }) => isNew) };
    },
  }),

  tool({
    name: "list_documents",
    description: "List the files.",
    input: z.object({ containing: z.string().optional() }),
    run({ containing = "" }, room) {
      const lineOf = ({ name, title, author, date }: NamedFile) =>
        [name, title, author, date].filter(Boolean).join(" | ");
      const files = reading.files().filter((file) => fold(lineOf(file)).includes(fold(containing)));
      const listed = fitting(files.slice(0, LISTED_FILES), lineOf, room);
      const more = listed.length < files.length ? ` The first ${listed.length}:` : "";
      const text = [`Documents: ${files.length}.${more}`, ...listed.map(lineOf)].join("\n");
      for (const { path } of listed) reading.evidence.files.add(path);
      reading.evidence.addComputed(text, []);
      reading.onTopic = true;
      return { text };
    },
  }),

  tool({
    name: "read_document",
    description: "Read a file.",
    input: z.object({ path: z.string().min(1), page: count(), from: count() }),
    run({ path, page, from = 1 }, room) {
      const [file, ...others] = reading.filesCalled(path);
      if (!file) throw new Error(`There is no document called ${path}. Use list_documents.`);
      if (others.length)
        throw new Error(`Give one of: ${[file, ...others].map(({ name }) => name).join(", ")}`);
      const passages = reading.passagesOf(file);
      const onPage = page ? passages.findIndex((passage) => (passage.page ?? passage.slide ?? 1) >= page) : 0;
      const start = Math.max(onPage, from - 1);
      if (onPage < 0 || start >= passages.length) throw new Error(`${path} ends before that.`);
      const read = fitting(passages.slice(start), ({ text }) => text, Math.min(READ_TOKENS, room - 20));
      const next = start + read.length;
      const end = next < passages.length ? `To read on, use from=${next + 1}.` : "End of the document.";
      reading.onTopic = true;
      return { text: [...reading.evidence.add(read).map(shown), end].join("\n\n") };
    },
  }),
];
