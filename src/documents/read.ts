import { type Document, ReadError, type ReadOptions } from "./document.js";

/** Reads a file's bytes. Throws a `ReadError` for every file that cannot be read. */
export async function readDocument(bytes: Uint8Array, { name }: ReadOptions): Promise<Document> {
  if (!/\.(txt|md)$/i.test(name))
    throw new ReadError("unsupported", "Lectern cannot read this type of file.");
  const paragraphs = (await new Response(bytes).text()).split(/\n\s*\n/).filter((text) => text.trim());
  return { blocks: paragraphs.map((text) => ({ kind: "paragraph", text: text.trim() })) };
}
