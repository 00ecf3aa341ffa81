import type { Element, ParentNode } from "domhandler";
import { attribute, childrenOf, descend, findAll } from "../structure/markup.js";
import { numeral } from "./numerals.js";

/** The value of a setting such as `<w:outlineLvl w:val="1"/>`. */
export const setting = (node: ParentNode | undefined, ...path: [string, ...string[]]): string | undefined =>
  attribute(descend(node, ...path), "val");

const indexBy = (elements: Element[], name: string) =>
  new Map(elements.map((element) => [attribute(element, name), element]));

/** What Word shows for a paragraph without storing it in the text: its heading level and its number. */
export class WordStyles {
  private readonly styles;
  private readonly lists;
  private readonly definitions;
  /** For each definition, the last number given at each level. Lists of one definition count on together. */
  private readonly counters = new Map<Element, (number | undefined)[]>();
  private readonly restarted = new Set<Element>();

  constructor(styles: ParentNode | undefined, numbering: ParentNode | undefined) {
    this.styles = indexBy(findAll(styles, "style"), "styleId");
    this.lists = indexBy(findAll(numbering, "num"), "numId");
    this.definitions = indexBy(findAll(numbering, "abstractNum"), "abstractNumId");
  }

  /** The paragraph, then its style, then the styles on which that is based. */
  private lineage(paragraph: Element): Element[] {
    const lineage = [paragraph];
    let style = this.styles.get(setting(paragraph, "pPr", "pStyle") ?? "");
    while (style && !lineage.includes(style)) {
      lineage.push(style);
      style = this.styles.get(setting(style, "basedOn") ?? "");
    }
    return lineage;
  }

  private inherited(paragraph: Element, ...path: string[]): string | undefined {
    return this.lineage(paragraph)
      .map((source) => setting(source, "pPr", ...path))
      .find(Boolean);
  }

  headingLevel(paragraph: Element): number | undefined {
    const name = setting(this.lineage(paragraph)[1], "name") ?? setting(paragraph, "pPr", "pStyle") ?? "";
    if (/^title$/i.test(name)) return 1;
    const level = Number(
      /^heading ?(\d)$/i.exec(name)?.[1] ?? Number(this.inherited(paragraph, "outlineLvl")) + 1,
    );
    return level <= 9 ? level : undefined;
  }

  private definitionOf(list: Element | undefined): Element | undefined {
    const of = (list: Element | undefined) => this.definitions.get(setting(list, "abstractNumId") ?? "");
    const linked = this.styles.get(setting(of(list), "numStyleLink") ?? "");
    return of(linked ? this.lists.get(setting(linked, "pPr", "numPr", "numId")) : list);
  }

  /** The paragraph's automatic number, such as "4.2" or "第十二条". Call once for each, in order. */
  nextLabel(paragraph: Element): string {
    const list = this.lists.get(this.inherited(paragraph, "numPr", "numId") ?? "");
    const definition = this.definitionOf(list);
    if (!definition) return "";
    const atDepth = (elements: Element[], depth: number) =>
      elements.find((element) => attribute(element, "ilvl") === String(depth));
    const overrideAt = (depth: number) => atDepth(childrenOf(list, "lvlOverride"), depth);
    const levelAt = (depth: number) =>
      descend(overrideAt(depth), "lvl") ?? atDepth(childrenOf(definition, "lvl"), depth);
    const startAt = (depth: number) =>
      Number(setting(overrideAt(depth), "startOverride") ?? setting(levelAt(depth), "start") ?? 1);

    const depth = Number(this.inherited(paragraph, "numPr", "ilvl") ?? 0);
    const level = levelAt(depth);
    if (!level || !(depth <= 8)) return "";
    const before = this.counters.get(definition) ?? [];
    const restart = descend(overrideAt(depth), "startOverride");
    const last = restart && !this.restarted.has(restart) ? undefined : before[depth];
    if (restart) this.restarted.add(restart);
    const numbers = Array.from({ length: 9 }, (_, at) => {
      if (at < depth) return before[at] ?? startAt(at);
      if (at === depth) return last === undefined ? startAt(at) : last + 1;
      // Articles often count on through the chapters.
      return setting(levelAt(at), "lvlRestart") === "0" ? before[at] : undefined;
    });
    this.counters.set(definition, numbers);

    if (setting(level, "numFmt") === "bullet") return "";
    return (setting(level, "lvlText") ?? "").replace(/%(\d)/g, (_, place: string) => {
      const at = Number(place) - 1;
      const format = descend(level, "isLgl") ? undefined : setting(levelAt(at), "numFmt");
      return numeral(numbers[at] ?? startAt(at), format ?? "decimal");
    });
  }
}
