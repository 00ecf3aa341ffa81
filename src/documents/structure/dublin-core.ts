import type { ParentNode } from "domhandler";
import type { Document } from "../document.js";
import { findAll, textOf } from "./markup.js";
import { isoDay, realAuthor, realTitle } from "./metadata.js";

/** Title, author and date, as Office, OpenDocument and EPUB files all record them. */
export function dublinCore(root: ParentNode | undefined): Omit<Document, "blocks"> {
  const field = (...names: string[]) => names.map((name) => textOf(findAll(root, name)[0])).find(Boolean);
  return {
    title: realTitle(field("title")),
    author: realAuthor(field("initial-creator") ?? findAll(root, "creator").map(textOf)),
    date: isoDay(field("created", "creation-date", "date")),
  };
}
