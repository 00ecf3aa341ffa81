import { type Element, isTag, type ParentNode } from "domhandler";
import type { Document } from "../document.js";
import { childrenOf, findAll, parseHtml, textOf } from "../structure/markup.js";
import { isoDay, realAuthor, realTitle } from "../structure/metadata.js";
import { blocksOf } from "./html-blocks.js";

const FURNITURE_ROLES = /^(navigation|banner|contentinfo|search|menu|menubar|toolbar|dialog)$/;
const UNSEEN_NAMES = /(^|\s)(cookie-?(banner|notice|consent)|sr-only|visually-hidden|\w+-editsection)(\s|$)/i;
/** A restaurant has a menu too, so these count only where links make up much of the text. */
const MENU_NAMES =
  /(\b|_)(nav(bar|box|igation)?|menu|dropdown|toolbar|sidebar|toc|breadcrumbs?|footer|pagination|share)(\b|_)/i;
const SKIP_LINK = /^\s*(skip|jump) to\b/i;
const LINK_LISTS = new Set(["ul", "dl", "div", "table", "aside", "header"]);
const MIN_MENU_LINKS = 3;

interface Weight {
  text: number;
  linked: number;
  links: number;
}

/** How much text lies in each element, and how much of that in links. */
function weigh(node: ParentNode, weights: Map<ParentNode, Weight>): Weight {
  const weight = { text: 0, linked: 0, links: 0 };
  for (const child of node.children) {
    if (!isTag(child)) weight.text += textOf(child).trim().length;
    else if (child.name !== "script" && child.name !== "style") {
      const { text, linked, links } = weigh(child, weights);
      const isLink = child.name === "a" && "href" in child.attribs;
      weight.text += text;
      weight.linked += isLink ? text : linked;
      weight.links += isLink ? 1 : links;
    }
  }
  weights.set(node, weight);
  return weight;
}

const isContent = (element: Element): boolean =>
  element.name === "main" ||
  element.name === "article" ||
  (element.name === "table" && findAll(element, "th", "table")[0]?.name === "th");

/** Removes a site's menus, banners and footers. When in doubt it keeps: lost text costs more than a stray menu. */
function removeFurniture(root: ParentNode): void {
  const weights = new Map<ParentNode, Weight>();
  const page = weigh(root, weights);
  // On a page of bookmarks, the links are the content.
  const hasProse = page.linked < page.text * 0.9;
  const hasMain = findAll(root, "main").length > 0;

  function isFurniture(element: Element, inContent: boolean): boolean {
    const { name, attribs } = element;
    const { text, linked, links } = weights.get(element) ?? { text: 0, linked: 0, links: 0 };
    if (text - linked > (page.text - page.linked) / 2) return false;
    const names = `${attribs["id"] ?? ""} ${attribs["class"] ?? ""}`;
    if (FURNITURE_ROLES.test(attribs["role"] ?? "") || UNSEEN_NAMES.test(names)) return true;
    if (name === "a") return SKIP_LINK.test(textOf(element));
    if (name === "button") return !inContent;
    if (linked > text / 2 && MENU_NAMES.test(names)) return true;
    if (inContent || isContent(element)) return false;
    if (name === "header" || name === "footer" || name === "aside")
      return hasMain || (links > 0 && name === "footer") || linked > text / 2;
    return hasProse && LINK_LISTS.has(name) && links >= MIN_MENU_LINKS && linked > text * 0.8;
  }

  function prune(node: ParentNode, inContent: boolean): void {
    node.children = node.children.filter((child) => !isTag(child) || !isFurniture(child, inContent));
    for (const child of childrenOf(node)) prune(child, inContent || isContent(child));
  }
  prune(root, false);
}

export function readHtml(source: string): Document {
  const root = parseHtml(source);
  const tags = findAll(root, "meta").map(({ attribs }) => attribs);
  const meta = (name: RegExp) =>
    tags.find((tag) => name.test(tag["name"] ?? tag["property"] ?? ""))?.["content"];
  const title =
    meta(/^(og:|citation_|dc\.)title$/i) ??
    textOf(findAll(root, "title", "svg").find(({ name }) => name === "title"));
  removeFurniture(root);
  return {
    title: realTitle(title),
    author: realAuthor(meta(/^(author|citation_author|dc\.creator)$/i)),
    date: isoDay(meta(/^(article:published_time|(citation_|dc\.|pub|publish)?date)$/i)),
    blocks: blocksOf(root),
  };
}
