import {
  type AnyNode,
  DomHandler,
  type Element,
  hasChildren,
  isTag,
  isText,
  type ParentNode,
} from "domhandler";
import { Parser } from "htmlparser2";
import { checkLimit, MAX_MARKUP_DEPTH } from "../limits.js";

class DepthLimitedHandler extends DomHandler {
  override onopentag(name: string, attributes: Record<string, string>): void {
    checkLimit(this.tagStack.length, MAX_MARKUP_DEPTH, "or more levels of nested markup");
    super.onopentag(name, attributes);
  }
}

function parse(source: string, xmlMode: boolean): ParentNode {
  const handler = new DepthLimitedHandler(null, { xmlMode });
  new Parser(handler, { xmlMode, recognizeSelfClosing: true }).end(source);
  return handler.root;
}

export const parseHtml = (source: string): ParentNode => parse(source, false);
export const parseXml = (source: string): ParentNode => parse(source, true);

export const childrenOf = (node: ParentNode | undefined, ...names: string[]): Element[] =>
  (node?.children ?? []).filter(isTag).filter((child) => names.length === 0 || names.includes(child.name));

/** The outermost descendants with one of these names, in document order. */
export const findAll = (node: ParentNode | undefined, ...names: string[]): Element[] =>
  childrenOf(node).flatMap((child) => (names.includes(child.name) ? child : findAll(child, ...names)));

export function textOf(node: AnyNode | undefined): string {
  if (!node) return "";
  return isText(node) ? node.data : hasChildren(node) ? node.children.map(textOf).join("") : "";
}
