import { asMarkdown } from "../../agent/replies/phrases.js";
import type { Block, Report, ResearchKind } from "../research.js";
import { blocksOf, type Element, layoutOf, marksOf } from "./layout.js";
import { phrasesFor } from "./phrases.js";

/** Nothing that a document or a model wrote becomes markup, be it only a list's number. */
const escaped = (text: string) => asMarkdown(text).replace(/^(\d+)([.)] )/, "$1\\$2");

const inline = (block: Block): string =>
  block.type === "note"
    ? `*${escaped(block.text)}*`
    : block.lines.map(({ text, citations }) => `${escaped(text)} ${marksOf(citations)}`.trim()).join(" ");

function lineOf(element: Element): string {
  switch (element.type) {
    case "title":
      return `# ${escaped(element.text)}`;
    case "heading":
      return `## ${escaped(element.text)}`;
    case "item":
      return `- ${escaped(element.text)}`;
    case "reference":
      return `${element.n}. [${asMarkdown(element.text)}](<${element.url}>)`;
    case "quotation":
      return `> ${inline(element)}${element.from ? ` — ${escaped(element.from)}` : ""}`;
    default:
      return inline(element);
  }
}

const isListed = (element?: Element) => element?.type === "item" || element?.type === "reference";

const written = (elements: Element[]) =>
  elements
    .map((element, i) => (isListed(element) && isListed(elements[i - 1]) ? "\n" : "\n\n") + lineOf(element))
    .join("");

function tableOf({ title, sections }: Report): string {
  const { document, answer } = phrasesFor(title).columns;
  const cellOf = (block: Block) =>
    block.type === "quotation" ? `“${inline(block).replace(/ (\[\d+\])+$|$/, "”$&")}` : inline(block);
  const rows = sections.map((row) => [escaped(row.heading), blocksOf(row, title).map(cellOf).join(" ")]);
  return [[document, answer], ["---", "---"], ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");
}

/** A report, or a table, as Markdown. */
export function asDocument(kind: ResearchKind, report: Report): string {
  const { head, body, end } = layoutOf(kind, report);
  return `${lineOf(head)}${kind === "table" ? `\n\n${tableOf(report)}` : written(body)}${written(end)}\n`;
}
