import type { Element, ParentNode } from "domhandler";
import type { Block } from "../document.js";
import { flatten, textBlock } from "../structure/blocks.js";
import { attribute, childrenOf, descend, findAll, textOf } from "../structure/markup.js";
import { joinRuns } from "../structure/superscript.js";
import { tableOf } from "../structure/table.js";
import type { Archive, Relation } from "./archive.js";

const paragraphText = (paragraph: Element): string =>
  joinRuns(
    findAll(paragraph, "t", "br"),
    (part) => (part.name === "br" ? "\n" : textOf(part)),
    ({ parent }) => parseFloat(attribute(descend(parent!, "rPr"), "baseline") ?? "") > 0,
  );

/** The paragraphs of a shape, a cell or a diagram. */
export const shapeBlocks = (shape: ParentNode | undefined): Block[] =>
  findAll(shape, "p").flatMap((paragraph) => textBlock(paragraphText(paragraph)));

/** A chart stores 4.4 as 4.4000000000000004. */
const withoutBinaryError = (value: string): string =>
  /^-?\d+\.\d{12,}$/.test(value) ? String(Number(Number(value).toPrecision(12))) : value;

/** A chart as the table that it draws: a row for each category, a column for each series. */
function chartBlocks(chart: ParentNode | undefined): Block[] {
  const points = (series: Element | undefined, ...names: string[]) => {
    const values = childrenOf(series, ...names)[0];
    return new Map(
      findAll(findAll(values, "lvl")[0] ?? values, "pt").map((point) => [
        point.attribs["idx"],
        withoutBinaryError(textOf(point)),
      ]),
    );
  };
  const series = findAll(chart, "ser");
  const columns = [points(series[0], "cat", "xVal"), ...series.map((one) => points(one, "val", "yVal"))];
  const header = ["", ...series.map((one) => textOf(findAll(descend(one, "tx"), "v")[0]))];
  const indexes = new Set(columns.flatMap((column) => [...column.keys()]));
  const rows = [...indexes].map((index) => columns.map((column) => column.get(index) ?? ""));
  const titles = findAll(chart, "title").flatMap((title) => textBlock(flatten(shapeBlocks(title))));
  return [
    ...titles,
    ...tableOf(
      [header, ...rows].map((cells) => ({ cells })),
      header.some(Boolean) ? 1 : 0,
    ),
  ];
}

/** The text of a `chart` or of a SmartArt diagram's `relIds`, which lies in a part of its own. */
export function graphicBlocks(reference: Element, archive: Archive, relations: Relation[]): Block[] {
  const id = attribute(reference, reference.name === "chart" ? "id" : "dm");
  const part = archive.optionalXml(relations.find((relation) => relation.id === id)?.path);
  return reference.name === "chart" ? chartBlocks(part) : shapeBlocks(part);
}
