import { decode, encodingExists } from "iconv-lite";
import type { Document } from "../document.js";
import { isoDay, realAuthor, realTitle } from "../structure/metadata.js";

const PROPERTY = { codePage: 1, title: 2, author: 4, created: 12 };
const WIDE_STRING = 31;
const ENCODINGS: Record<number, string> = {
  1200: "utf-16le",
  10000: "macintosh",
  10008: "gbk",
  65001: "utf-8",
};
/** Windows counts tenths of a microsecond from 1601. */
const WINDOWS_EPOCH = Date.UTC(1601, 0);

function parse(stream: Buffer): Omit<Document, "blocks"> {
  const section = stream.subarray(stream.readUInt32LE(44));
  const values = new Map<number, Buffer>();
  for (let at = 1; at <= section.readUInt32LE(4); at++)
    values.set(section.readUInt32LE(at * 8), section.subarray(section.readUInt32LE(at * 8 + 4)));

  const page = values.get(PROPERTY.codePage)?.readUInt16LE(4) ?? 1252;
  function text(id: number): string | undefined {
    const value = values.get(id);
    if (!value) return undefined;
    const [encoding, unit] =
      value.readUInt16LE(0) === WIDE_STRING ? ["utf-16le", 2] : [ENCODINGS[page] ?? `cp${page}`, 1];
    return encodingExists(encoding)
      ? decode(value.subarray(8, 8 + value.readUInt32LE(4) * unit), encoding)
      : undefined;
  }
  const ticks = values.get(PROPERTY.created)?.readBigUInt64LE(4) ?? 0n;
  return {
    title: realTitle(text(PROPERTY.title)),
    author: realAuthor(text(PROPERTY.author)),
    date: isoDay(new Date(WINDOWS_EPOCH + Number(ticks / 10_000n))),
  };
}

/** Title, author and date from a compound file's summary stream. A broken summary does not cost the text. */
export function readSummary(stream: ArrayLike<number> = []): Omit<Document, "blocks"> {
  try {
    return parse(Buffer.from(stream));
  } catch (error) {
    if (error instanceof RangeError) return {};
    throw error;
  }
}
