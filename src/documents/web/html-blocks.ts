import { type AnyNode, type Element, isTag, isText, type ParentNode } from "domhandler";
import type { Block } from "../document.js";
import { flatten } from "../structure/blocks.js";
import { childrenOf, findAll, parseHtml, textOf } from "../structure/markup.js";
import { caretBetween } from "../structure/superscript.js";
import { MAX_CELL_LENGTH, type Row, tableOf } from "../structure/table.js";
import { endsUnspaced, startsUnspaced } from "../structure/wrap.js";

const names = (list: string) => new Set(list.split(" "));
const UNSEEN = names(
  "title script style template noscript svg iframe select nav rt rp annotation annotation-xml",
);
const BLOCKS = names(
  "address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form header hr li main ol p section summary table td th tr ul",
);
const MAX_SPAN = 100;
/** Stands for `<br>` while the source's own line ends, which mean nothing, are removed. */
const BREAK = "\0";

const isHidden = ({ name, attribs }: Element): boolean =>
  UNSEEN.has(name) || "hidden" in attribs || /display:\s*none/i.test(attribs["style"] ?? "");

function collapse(source: string): string {
  const text = source.replace(/\s+/g, (space, at: number) => {
    const end = at + space.length;
    const isWrap =
      space.includes("\n") &&
      endsUnspaced(source.slice(Math.max(0, at - 2), at)) &&
      startsUnspaced(source.slice(end, end + 2));
    return isWrap ? "" : " ";
  });
  return text.replace(/ ?\0 ?/g, "\n").trim();
}

const spanOf = (cell: Element, name: string): number =>
  Math.min(Math.max(parseInt(cell.attribs[name] ?? "") || 1, 1), MAX_SPAN);

/** A cell that spans rows is repeated in each, so that every row can be read alone. */
function gridOf(rows: Element[]): Row[] {
  const grid = rows.map(() => ({ cells: [] as string[] }));
  rows.forEach((row, top) => {
    let left = 0;
    for (const cell of findAll(row, "td", "th").filter((cell) => !isHidden(cell))) {
      while (grid[top]!.cells[left] !== undefined) left++;
      const text = flatten(blocksOf(cell));
      for (const { cells } of grid.slice(top, top + spanOf(cell, "rowspan")))
        for (let at = 0; at < spanOf(cell, "colspan"); at++) cells[left + at] = at ? "" : text;
    }
  });
  return grid.map(({ cells }) => ({ cells: Array.from(cells, (cell) => cell ?? "") }));
}

/** Older pages and most mail lay out their text with tables. */
const isLayout = (table: Element, rows: Element[]): boolean =>
  table.attribs["role"] === "presentation" ||
  findAll(table, "table", "h1", "h2").length > 0 ||
  rows.every((row) => findAll(row, "td", "th").length < 2) ||
  findAll(table, "td").some((cell) => textOf(cell).length > MAX_CELL_LENGTH);

function tableBlocks(table: Element, rows: Element[]): Block[] {
  const caption = childrenOf(table, "caption").map((node) => flatten(blocksOf(node)));
  const headCount = findAll(childrenOf(table, "thead")[0], "tr").filter((row) => textOf(row).trim()).length;
  const tables = tableOf(gridOf(rows), headCount || undefined);
  tables.at(-1)?.head.unshift(...caption.filter(Boolean));
  return tables;
}

const codeOf = (node: AnyNode): string =>
  isTag(node) ? (node.name === "br" ? "\n" : node.children.map(codeOf).join("")) : textOf(node);

export function blocksOf(root: ParentNode): Block[] {
  const blocks: Block[] = [];
  let pending = "";
  let itemNumber = "";

  function endParagraph(): void {
    for (const text of collapse(pending)
      .split(/\n{2,}/)
      .filter(Boolean)) {
      blocks.push({ kind: "paragraph", text: itemNumber + text });
      itemNumber = "";
    }
    pending = "";
  }

  function visitList(list: Element): void {
    let number = parseInt(list.attribs["start"] ?? "") || 1;
    for (const child of list.children) {
      if (isTag(child) && child.name === "li") itemNumber = `${number++}. `;
      visit(child);
      itemNumber = "";
    }
  }

  function visitBlock(element: Element): void {
    const rows = element.name === "table" ? findAll(element, "tr") : [];
    if (/^h\d$/.test(element.name)) {
      const text = flatten(blocksOf(element))
        .replaceAll("\n", " ")
        .replace(/\s?(\{#[\w-]+\}|¶)$/, "");
      if (text) blocks.push({ kind: "heading", level: Number(element.name[1]), text });
    } else if (element.name === "pre")
      blocks.push({ kind: "code", text: codeOf(element).replace(/^\n+/, "").trimEnd() });
    else if (rows.length && !isLayout(element, rows)) blocks.push(...tableBlocks(element, rows));
    else if (element.name === "ol") visitList(element);
    else element.children.forEach(visit);
  }

  function visit(node: AnyNode): void {
    if (isText(node)) pending += node.data;
    else if (!isTag(node) || isHidden(node)) return;
    else if (node.name === "br") pending += BREAK;
    else if (node.name === "img") pending += node.attribs["alt"] ? ` ${node.attribs["alt"]} ` : "";
    else if (BLOCKS.has(node.name) || /^(h[1-6]|pre)$/.test(node.name)) {
      endParagraph();
      visitBlock(node);
      endParagraph();
    } else {
      if (node.name === "sup") pending += caretBetween(pending, textOf(node));
      node.children.forEach(visit);
    }
  }

  root.children.forEach(visit);
  endParagraph();
  return blocks;
}

/** Everything that a browser would show of some HTML, apart from its navigation. */
export const htmlBlocks = (html: string): Block[] => blocksOf(parseHtml(html));
