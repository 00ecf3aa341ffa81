import * as z from "zod";
import { shown } from "./evidence.js";
import { fitting } from "./loop/budget.js";
import { type Tool, tool } from "./loop/tool.js";
import { documentPart, listPart } from "./paging.js";
import type { NamedFile, Reading } from "./reading.js";

const LISTED_FILES = 50;
const READ_TOKENS = 1200;

/** Models often write a number as a string. */
export const count = (most = 1_000_000) => z.coerce.number().int().min(1).max(most).optional();

export const libraryTools = (reading: Reading): Tool[] => [
  tool({
    name: "search_knowledge_base",
    description: "Search the documents.",
    reach: "library",
    input: z.object({ query: z.string().trim().min(1), top_k: count(20) }),
    async run({ query, top_k }) {
      const found = await reading.search(query, "model", { topK: top_k });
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
    reach: "library",
    input: z.object({ containing: z.string().optional() }),
    run(wanted, room) {
      const lineOf = ({ name, title, author, date }: NamedFile) =>
        [name, title, author, date].filter(Boolean).join(" | ");
      const {
        items: listed,
        total,
        next,
      } = listPart(reading.files(), wanted, lineOf, (files) =>
        fitting(files.slice(0, LISTED_FILES), lineOf, room),
      );
      const more = next ? ` The first ${listed.length}:` : "";
      const text = [`Documents: ${total}.${more}`, ...listed.map(lineOf)].join("\n");
      for (const { path } of listed) reading.evidence.files.add(path);
      reading.evidence.addComputed(text, []);
      reading.onTopic = true;
      return { text };
    },
  }),

  tool({
    name: "read_document",
    description: "Read a file.",
    reach: "library",
    input: z.object({ path: z.string().min(1), page: count(), from: count() }),
    run(wanted, room) {
      const { items: read, next } = documentPart(
        reading.passagesOf(reading.fileCalled(wanted.path)),
        wanted,
        (rest) => fitting(rest, ({ text }) => text, Math.min(READ_TOKENS, room - 20)),
      );
      const end = next ? `To read on, use from=${next}.` : "End of the document.";
      reading.onTopic = true;
      return { text: [...reading.evidence.add(read).map(shown), end].join("\n\n") };
    },
  }),
];
