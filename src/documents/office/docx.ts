import type { Element, ParentNode } from "domhandler";
import type { Block, Document } from "../document.js";
import { textBlock } from "../structure/blocks.js";
import { dublinCore } from "../structure/dublin-core.js";
import { attribute, childrenOf, descend, findAll, textOf } from "../structure/markup.js";
import { joinRuns } from "../structure/superscript.js";
import { gridBlocks } from "../structure/table.js";
import type { Archive } from "./archive.js";
import { graphicBlocks } from "./graphics.js";
import { setting, WordStyles } from "./word-styles.js";

/** Tracked deletions, settings, pronunciation guides, and the copy of each text box kept for older programs. */
const UNSEEN = new Set(["del", "moveFrom", "pPr", "rPr", "rt", "Fallback"]);
const CHARACTERS: Record<string, string> = { tab: "\t", ptab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" };
/** What goes before each part of an equation, so that x² over 3 does not read "x23". */
const OPERATORS: Record<string, string> = { sup: "^", sub: "_", den: "/", rad: "√" };
const MAX_COLUMNS = 64;

function isHidden(run: Element): boolean {
  const vanish = descend(run, "rPr", "vanish");
  return vanish !== undefined && !/^(0|false|off)$/.test(attribute(vanish, "val") ?? "");
}

const isRaised = (run: Element) => setting(run, "rPr", "vertAlign") === "superscript";

export function readDocx(archive: Archive, path: string): Document {
  const relations = archive.relations(path);
  const part = (type: string) =>
    archive.optionalXml(relations.find((relation) => relation.type === type)?.path);
  const styles = new WordStyles(part("styles"), part("numbering"));
  const notes = new Map<string, Element>(
    ["footnote", "endnote", "comment"].flatMap((kind) =>
      findAll(part(`${kind}s`), kind).map(
        (note) => [`${kind}Reference ${attribute(note, "id")}`, note] as const,
      ),
    ),
  );

  /** A paragraph's own text. The notes, boxes and charts that hang from it go to `asides`. */
  function inlineText(node: Element, asides: Block[][]): string {
    if (UNSEEN.has(node.name) || (node.name === "r" && isHidden(node))) return "";
    if (node.name === "t") return textOf(node);
    if (node.name === "txbxContent") asides.push(blocksOf(node));
    else if (node.name === "chart" || node.name === "relIds")
      asides.push(graphicBlocks(node, archive, relations));
    else if (node.name.endsWith("Reference")) {
      const key = `${node.name} ${attribute(node, "id")}`;
      const note = notes.get(key);
      notes.delete(key);
      asides.push(blocksOf(note));
    } else {
      const text = joinRuns(childrenOf(node), (child) => inlineText(child, asides), isRaised);
      return CHARACTERS[node.name] ?? (text && (OPERATORS[node.name] ?? "") + text);
    }
    return "";
  }

  function paragraphBlocks(paragraph: Element): Block[] {
    const asides: Block[][] = [];
    const text = inlineText(paragraph, asides).trim();
    const isDeleted = !text && descend(paragraph, "pPr", "rPr", "del");
    const label = isDeleted ? "" : styles.nextLabel(paragraph);
    return [...textBlock(text && `${label} ${text}`, styles.headingLevel(paragraph)), ...asides.flat()];
  }

  function tableBlocks(table: Element): Block[] {
    const blanks = (count: string | undefined, less: number) =>
      Array.from({ length: Math.min(Number(count ?? less), MAX_COLUMNS) - less }, (): Block[] => []);
    let above: Block[][] = [];
    const rows = findAll(table, "tr").filter((row) => !descend(row, "trPr", "del"));
    return gridBlocks(
      rows.map((row) => {
        const cells = blanks(setting(row, "trPr", "gridBefore"), 0);
        for (const cell of findAll(row, "tc")) {
          const merge = descend(cell, "tcPr", "vMerge");
          const continues = merge && attribute(merge, "val") !== "restart";
          cells.push(
            continues ? (above[cells.length] ?? []) : blocksOf(cell),
            ...blanks(setting(cell, "tcPr", "gridSpan"), 1),
          );
        }
        return (above = cells);
      }),
    );
  }

  function blocksOf(container: ParentNode | undefined): Block[] {
    return childrenOf(container).flatMap((node) => {
      if (node.name === "p") return paragraphBlocks(node);
      if (node.name === "tbl") return tableBlocks(node);
      return UNSEEN.has(node.name) ? [] : blocksOf(node);
    });
  }

  return { ...dublinCore(archive.optionalXml("docProps/core.xml")), blocks: blocksOf(archive.xml(path)) };
}
