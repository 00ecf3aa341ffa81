import { posix } from "node:path";
import type { ParentNode } from "domhandler";
import { unzipSync } from "fflate";
import { checkSize, MAX_TEXT_BYTES, MAX_UNPACKED_BYTES } from "../limits.js";
import { childrenOf, findAll, parseXml } from "../structure/markup.js";

const MEDIA =
  /\.(png|jpe?g|gif|bmp|tiff?|webp|[ew]mf|wdp|mp[34]|m4[av]|mov|avi|wmv|wav|[ot]tf|woff2?|odttf|fntdata)$/i;

const MARKED_ENCODINGS: Record<number, string> = { 0xfe: "utf-16be", 0xff: "utf-16le" };

const keyOf = (path: string): string => path.replaceAll("\\", "/").replace(/^\//, "").toLowerCase();

/** The path of `target`, written relative to the part `from`. */
export const resolvePart = (from: string, target: string): string =>
  posix.resolve("/", posix.dirname(from), target).slice(1);

/** A ZIP file of XML parts, as Office, OpenDocument and EPUB files are. Pictures are unpacked only when asked for. */
export class Archive {
  private readonly sizes = new Map<string, number>();
  private parts?: Map<string, Uint8Array>;

  constructor(private readonly packed: Uint8Array) {
    let total = 0;
    unzipSync(packed, {
      filter: ({ name, originalSize }) => {
        this.sizes.set(keyOf(name), originalSize);
        total += originalSize;
        return false;
      },
    });
    checkSize(total, MAX_UNPACKED_BYTES, "unpacked data");
  }

  has(path: string): boolean {
    return this.sizes.has(keyOf(path));
  }

  /** In small letters, with "image2" before "image10". */
  paths(): string[] {
    return [...this.sizes.keys()].sort(new Intl.Collator("en", { numeric: true }).compare);
  }

  private unpack(isWanted: (path: string) => boolean): Map<string, Uint8Array> {
    const parts = unzipSync(this.packed, {
      filter: (part) => isWanted(keyOf(part.name)) && part.originalSize <= MAX_TEXT_BYTES,
    });
    return new Map(Object.entries(parts).map(([name, bytes]) => [keyOf(name), bytes]));
  }

  /** Throws if the part is missing. */
  bytes(path: string): Uint8Array {
    const key = keyOf(path);
    checkSize(this.sizes.get(key) ?? 0, MAX_TEXT_BYTES, "data in one part");
    const parts = MEDIA.test(key)
      ? this.unpack((other) => other === key)
      : (this.parts ??= this.unpack((other) => !MEDIA.test(other)));
    const bytes = parts.get(key);
    if (!bytes) throw new Error(`its part ${path} is missing`);
    return bytes;
  }

  /** XML is in UTF-8 unless it starts with UTF-16's mark. */
  xml(path: string): ParentNode {
    const bytes = this.bytes(path);
    return parseXml(new TextDecoder(MARKED_ENCODINGS[bytes[0]!]).decode(bytes));
  }

  optionalXml(path: string | undefined): ParentNode | undefined {
    return path && this.has(path) ? this.xml(path) : undefined;
  }

  /** The parts that an Office part refers to. The empty path is the file itself. */
  relations(path: string): Relation[] {
    const list = this.optionalXml(posix.join(posix.dirname(path), "_rels", `${posix.basename(path)}.rels`));
    return childrenOf(findAll(list, "Relationships")[0]).map(({ attribs }) => ({
      id: attribs["Id"] ?? "",
      type: posix.basename(attribs["Type"] ?? ""),
      path: resolvePart(path, attribs["Target"] ?? ""),
    }));
  }
}

export interface Relation {
  id: string;
  /** Such as "slide" or "footnotes". */
  type: string;
  path: string;
}
