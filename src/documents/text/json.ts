import type { Block, Document } from "../document.js";
import { checkLimit, MAX_MARKUP_DEPTH } from "../limits.js";
import { realTitle } from "../structure/metadata.js";

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

/** A notebook stores text as a string or as a list of lines. */
const joined = (value: unknown): string =>
  [value]
    .flat()
    .filter((line) => typeof line === "string")
    .join("");

/** What a cell printed, without its pictures. */
function outputText(output: unknown): string {
  if (!isObject(output)) return "";
  const result = isObject(output["data"]) ? output["data"]["text/plain"] : undefined;
  return joined(output["text"] ?? result ?? output["evalue"]);
}

async function readNotebook(cells: unknown[], metadata: unknown): Promise<Document> {
  const { markdownBlocks } = await import("./markdown.js");
  const blocks = cells.filter(isObject).flatMap((cell): Block[] => {
    const source = joined(cell["source"] ?? cell["input"]);
    if (cell["cell_type"] === "markdown") return markdownBlocks(source);
    return [source, ...[cell["outputs"]].flat().map(outputText)].map((text) => ({ kind: "code", text }));
  });
  return { title: realTitle(isObject(metadata) && metadata["title"]), blocks };
}

/** A block for each record, with a line of "path: value" for each field, so that a passage explains itself. */
function recordBlocks(root: unknown): Block[] {
  const blocks: Block[] = [];
  let lines: string[] = [];
  const endRecord = () => {
    if (lines.length) blocks.push({ kind: "code", text: lines.join("\n") });
    lines = [];
  };
  const visit = (value: unknown, path: string, depth: number): void => {
    checkLimit(depth, MAX_MARKUP_DEPTH, "or more levels of nested data");
    if (Array.isArray(value) && value.some(isObject)) {
      for (const item of value) {
        endRecord();
        visit(item, path, depth + 1);
      }
      endRecord();
    } else if (isObject(value) && !Array.isArray(value)) {
      for (const [key, field] of Object.entries(value))
        visit(field, path ? `${path}.${key}` : key, depth + 1);
    } else lines.push((path && `${path}: `) + [value].flat().map(String).join(", "));
  };
  visit(root, "", 0);
  endRecord();
  return blocks;
}

/** Numbers are quoted first: parsing would round a long identifier, and drop the zero of 1.50. */
const parse = (text: string): unknown =>
  JSON.parse(
    text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d[\d.eE+-]*)/g, (token, number) =>
      number ? `"${token}"` : token,
    ),
  );

/** Reads JSON, JSON Lines or a Jupyter notebook. Gives nothing for text that is none of them. */
export async function readJson(text: string): Promise<Document | undefined> {
  let value: unknown;
  try {
    const isLines = /^\s*\{.*\}[ \t]*\n\s*\{/.test(text);
    value = isLines
      ? text
          .split("\n")
          .filter((line) => line.trim())
          .map(parse)
      : parse(text);
  } catch {
    return undefined;
  }
  if (!isObject(value) || !("nbformat" in value)) return { blocks: recordBlocks(value) };
  const sheets = [value["worksheets"] ?? value].flat().filter(isObject);
  return readNotebook(
    sheets.flatMap((sheet) => sheet["cells"]),
    value["metadata"],
  );
}
