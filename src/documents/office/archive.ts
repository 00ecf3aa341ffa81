import { posix } from "node:path";
import type { ParentNode } from "domhandler";
import { unzipSync } from "fflate";
import { decode } from "iconv-lite";
import { checkSize, MAX_TEXT_BYTES, MAX_UNPACKED_BYTES } from "../limits.js";
import { childrenOf, findAll, parseXml } from "../structure/markup.js";

const MEDIA =
  /\.(png|jpe?g|gif|bmp|tiff?|webp|[ew]mf|wdp|mp[34]|m4[av]|mov|avi|wmv|wav|[ot]tf|woff2?|odttf|fntdata)$/i;

const keyOf = (path: string): string => path.replaceAll("\\", "/").replace(/^\//, "").toLowerCase();

/** The path of `target`, written relative to the part `from`. */
export const resolvePart = (from: string, target: string): string =>
  posix.resolve("/", posix.dirname(from), target).slice(1);

/** A ZIP file of XML parts, as Office, OpenDocument and EPUB files are. Pictures and films stay packed. */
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

  /** Throws if the part is missing. */
  bytes(path: string): Uint8Array {
    checkSize(this.sizes.get(keyOf(path)) ?? 0, MAX_TEXT_BYTES, "text in one part");
    this.parts ??= new Map(
      Object.entries(
        unzipSync(this.packed, {
          filter: (part) => !MEDIA.test(part.name) && part.originalSize <= MAX_TEXT_BYTES,
        }),
      ).map(([name, bytes]) => [keyOf(name), bytes]),
    );
    const bytes = this.parts.get(keyOf(path));
    if (!bytes) throw new Error(`its part ${path} is missing`);
    return bytes;
  }

  /** XML is in UTF-8 unless it starts with UTF-16's mark. */
  xml(path: string): ParentNode {
    const bytes = this.bytes(path);
    return parseXml(decode(bytes, bytes[0]! >= 0xfe ? "utf-16" : "utf-8"));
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
