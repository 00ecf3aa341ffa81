import { unescape } from "node:querystring";
import { type Block, type Document, ReadError, type ReadOptions } from "../document.js";
import { type Archive, resolvePart } from "../office/archive.js";
import { dublinCore } from "../structure/dublin-core.js";
import { findAll } from "../structure/markup.js";
import { decodeText } from "../text/decode.js";
import { htmlBlocks } from "./html-blocks.js";

export async function readEpub(archive: Archive, { onProgress }: ReadOptions): Promise<Document> {
  const path =
    findAll(archive.xml("META-INF/container.xml"), "rootfile")[0]?.attribs["full-path"] ?? "content.opf";
  const book = archive.xml(path);
  const items = new Map(findAll(book, "item").map(({ attribs }) => [attribs["id"], attribs]));
  // Fonts are often scrambled in a book whose text is not.
  const encrypted = findAll(archive.optionalXml("META-INF/encryption.xml"), "CipherReference");
  if (encrypted.some(({ attribs }) => /\.(x?html?|xml)$/i.test(attribs["URI"] ?? "")))
    throw new ReadError("unsupported", "This book is copy-protected (DRM). Add a copy that is not.");

  const chapters: Block[][] = [];
  for (const { attribs } of findAll(book, "itemref")) {
    const item = items.get(attribs["idref"]);
    if (!item?.["href"] || item["media-type"]?.startsWith("image/")) continue;
    const chapter = resolvePart(path, unescape(item["href"]));
    chapters.push(htmlBlocks(await decodeText(archive.bytes(chapter))));
    onProgress?.();
  }
  return { ...dublinCore(findAll(book, "metadata")[0]), blocks: chapters.flat() };
}
