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

/** Names lose their prefix, which each program is free to choose. */
class Handler extends DomHandler {
  override onopentag(name: string, attributes: Record<string, string>): void {
    checkLimit(this.tagStack.length, MAX_MARKUP_DEPTH, "or more levels of nested markup");
    super.onopentag(name.slice(name.indexOf(":") + 1), attributes);
  }
}

function parse(source: string, xmlMode: boolean): ParentNode {
  const handler = new Handler(null, { xmlMode });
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

/** The element reached by taking the first child of each name in turn. */
export const descend = (node: ParentNode | undefined, ...path: [string, ...string[]]): Element | undefined =>
  path.reduce((parent, name) => childrenOf(parent, name)[0], node) as Element | undefined;

/** An attribute's value, whatever its prefix. One with a prefix goes before one without. */
export function attribute(element: Element | undefined, name: string): string | undefined {
  const attributes = element?.attribs ?? {};
  return attributes[Object.keys(attributes).find((key) => key.endsWith(`:${name}`)) ?? name];
}
