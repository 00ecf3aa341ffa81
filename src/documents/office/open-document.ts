import { type AnyNode, type Element, isTag, type ParentNode } from "domhandler";
import type { Block, Document } from "../document.js";
import { flatten, placed, textBlock } from "../structure/blocks.js";
import { dublinCore } from "../structure/dublin-core.js";
import { attribute, childrenOf, descend, findAll, textOf } from "../structure/markup.js";
import { joinRuns } from "../structure/superscript.js";
import { gridBlocks } from "../structure/table.js";
import type { Archive } from "./archive.js";
import { numeral } from "./numerals.js";

const UNSEEN = new Set(["tracked-changes", "note-citation", "ruby-text", "page-number", "forms"]);
const ASIDES = new Set(["note", "annotation", "frame", "custom-shape", "g"]);
const CHARACTERS: Record<string, string> = { s: " ", tab: "\t", "line-break": "\n" };
const FURNITURE = new Set(["page-number", "date-time", "footer", "header"]);
const MAX_REPEAT = 100;

/** Counts the items of a list, or the headings of the outline, and writes their numbers. */
class Counter {
  private numbers: number[] = [];

  constructor(private readonly style: Element | undefined) {}

  next(depth: number, restartAt?: string): string {
    const levels = childrenOf(this.style);
    const start = (at: number) => Number(attribute(levels[at], "start-value") ?? 1);
    const number = Number(restartAt ?? (this.numbers[depth] ?? start(depth) - 1) + 1);
    this.numbers = [...Array.from({ length: depth }, (_, at) => this.numbers[at] ?? start(at)), number];
    const level = levels[depth];
    if (!attribute(level, "num-format")) return "";
    const shown = this.numbers
      .map((number, at) => numeral(number, attribute(levels[at], "num-format") ?? ""))
      .slice(-Number(attribute(level, "display-levels") ?? 1));
    return (
      (attribute(level, "num-prefix") ?? "") +
      shown.filter(Boolean).join(".") +
      (attribute(level, "num-suffix") ?? "")
    );
  }
}

/** Reads a text (ODT) or a presentation (ODP). */
export function readOpenDocument(archive: Archive): Document {
  const content = archive.xml("content.xml");
  const styles = [content, archive.optionalXml("styles.xml")].flatMap((part) =>
    findAll(part, "list-style", "outline-style"),
  );
  const raisedStyles = findAll(content, "style")
    .filter((style) =>
      /^(super|[1-9])/.test(attribute(descend(style, "text-properties"), "text-position") ?? ""),
    )
    .map((style) => attribute(style, "name"));
  const isRaised = (node: AnyNode) => isTag(node) && raisedStyles.includes(attribute(node, "style-name"));
  const outline = new Counter(styles.find((style) => style.name === "outline-style"));
  const counters = new Map<string | undefined, Counter>();

  function inlineText(node: AnyNode, asides: Block[][]): string {
    if (!isTag(node)) return textOf(node).replace(/[\n\t ]+/g, " ");
    if (ASIDES.has(node.name)) asides.push(blocksOf(node));
    if (ASIDES.has(node.name) || UNSEEN.has(node.name)) return "";
    return CHARACTERS[node.name] ?? joinRuns(node.children, (child) => inlineText(child, asides), isRaised);
  }

  function paragraphBlocks(paragraph: Element, itemLabel?: string): Block[] {
    const asides: Block[][] = [];
    const text = inlineText(paragraph, asides).trim();
    const level =
      paragraph.name === "h" ? Math.min(Number(attribute(paragraph, "outline-level")) || 1, 10) : undefined;
    const label =
      itemLabel ?? (level && !attribute(paragraph, "is-list-header") ? outline.next(level - 1) : "");
    return [...textBlock(text && `${label} ${text}`, level), ...asides.flat()];
  }

  function counterOf(list: Element): Counter {
    const name = attribute(list, "style-name");
    const continues = attribute(list, "continue-numbering") === "true" || attribute(list, "continue-list");
    if (!continues || !counters.has(name))
      counters.set(name, new Counter(styles.find((style) => attribute(style, "name") === name)));
    return counters.get(name)!;
  }

  const listBlocks = (list: Element, counter: Counter, depth: number): Block[] =>
    childrenOf(list).flatMap((item) =>
      childrenOf(item).flatMap((node, at) => {
        if (node.name === "list") return listBlocks(node, counter, depth + 1);
        if (at > 0 || item.name !== "list-item") return elementBlocks(node);
        return paragraphBlocks(node, counter.next(depth, attribute(item, "start-value")));
      }),
    );

  const cellsOf = (row: Element): Block[][] =>
    childrenOf(row).flatMap((cell) =>
      Array<Block[]>(Math.min(Number(attribute(cell, "number-columns-repeated")) || 1, MAX_REPEAT)).fill(
        blocksOf(cell),
      ),
    );

  function elementBlocks(node: Element): Block[] {
    const role = attribute(node, "class") ?? "";
    if (UNSEEN.has(node.name) || FURNITURE.has(role)) return [];
    if (role === "title") return textBlock(flatten(blocksOf(node)), 1);
    if (node.name === "p" || node.name === "h") return paragraphBlocks(node);
    if (node.name === "list") return listBlocks(node, counterOf(node), 0);
    return node.name === "table" ? gridBlocks(findAll(node, "table-row").map(cellsOf)) : blocksOf(node);
  }

  const blocksOf = (container: ParentNode | undefined): Block[] =>
    childrenOf(container).flatMap(elementBlocks);

  const body = childrenOf(findAll(content, "body")[0])[0];
  const slides = childrenOf(body, "page");
  return {
    ...dublinCore(archive.optionalXml("meta.xml")),
    blocks: slides.length
      ? slides.flatMap((slide, at) => placed(blocksOf(slide), { slide: at + 1 }))
      : blocksOf(body),
  };
}
