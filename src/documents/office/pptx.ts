import type { Element, ParentNode } from "domhandler";
import type { Block, Document, ReadOptions } from "../document.js";
import { checkLimit, MAX_PAGES } from "../limits.js";
import { flatten, placed, textBlock } from "../structure/blocks.js";
import { dublinCore } from "../structure/dublin-core.js";
import { attribute, childrenOf, descend, findAll } from "../structure/markup.js";
import { gridBlocks } from "../structure/table.js";
import type { Archive } from "./archive.js";
import { graphicBlocks, shapeBlocks } from "./graphics.js";

/** Placeholders that repeat on every slide. */
const FURNITURE = new Set(["sldNum", "dt", "ftr", "hdr"]);

function tableBlocks(table: Element): Block[] {
  let above: Block[][] = [];
  return gridBlocks(
    childrenOf(table, "tr").map(
      (row) =>
        (above = childrenOf(row, "tc").map((cell, at) =>
          cell.attribs["vMerge"] ? (above[at] ?? []) : shapeBlocks(cell),
        )),
    ),
  );
}

/** A slide's title, its other shapes, and then its speaker's notes. */
function slideBlocks(archive: Archive, path: string): Block[] {
  const relations = archive.relations(path);
  const blocksOf = (tree: ParentNode | undefined): Block[] =>
    findAll(tree, "sp", "tbl", "chart", "relIds", "Fallback").flatMap((shape) => {
      if (shape.name === "Fallback") return [];
      if (shape.name === "tbl") return tableBlocks(shape);
      if (shape.name !== "sp") return graphicBlocks(shape, archive, relations);
      const role = descend(shape, "nvSpPr", "nvPr", "ph")?.attribs["type"] ?? "";
      if (role === "title" || role === "ctrTitle") return textBlock(flatten(shapeBlocks(shape)), 1);
      return FURNITURE.has(role) ? [] : shapeBlocks(shape);
    });
  const shapes = blocksOf(archive.xml(path));
  const notes = archive.optionalXml(relations.find(({ type }) => type === "notesSlide")?.path);
  return [
    ...shapes.filter((block) => block.kind === "heading"),
    ...shapes.filter((block) => block.kind !== "heading"),
    ...blocksOf(notes),
  ];
}

export function readPptx(archive: Archive, path: string, { onProgress }: ReadOptions): Document {
  const paths = new Map(archive.relations(path).map((relation) => [relation.id, relation.path]));
  // The list gives the order of the show; the parts' names give only the order in which they were made.
  const slides = childrenOf(descend(archive.xml(path), "presentation", "sldIdLst"));
  checkLimit(slides.length, MAX_PAGES, "slides");
  const blocks = slides.flatMap((slide, at) => {
    onProgress?.();
    return placed(slideBlocks(archive, paths.get(attribute(slide, "id") ?? "") ?? `slide ${at + 1}`), {
      slide: at + 1,
    });
  });
  return { ...dublinCore(archive.optionalXml("docProps/core.xml")), blocks };
}
