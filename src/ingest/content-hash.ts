import { createHash } from "node:crypto";
import { extname } from "node:path";

/** Names what a file reads as. The extension counts, since it decides between plain text, Markdown and CSV. */
export async function contentHash(
  path: string,
  bytes: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
): Promise<Uint8Array> {
  const hash = createHash("sha256").update(`${extname(path).toLowerCase()}\0`);
  for await (const chunk of bytes) hash.update(chunk);
  return hash.digest();
}
