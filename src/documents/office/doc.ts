import WordExtractor from "word-extractor";
import { type Block, lockedError, ReadError } from "../document.js";
import { textBlock } from "../structure/blocks.js";
import { tableOf } from "../structure/table.js";

const WORD_97_VERSION = 0xc0;
const FLAGS_BYTE = 11;
const ENCRYPTED = 1;

/** The extractor ends each cell with a tab, and each row or paragraph with a line break. */
function blocksOf(text: string): Block[] {
  return text.split(/((?:^.*\t\n)+)/m).flatMap((part, at) => {
    const lines = part.split("\n");
    if (at % 2 === 0) return lines.flatMap((line) => textBlock(line));
    return tableOf(lines.map((line) => ({ cells: line.split("\t") })));
  });
}

/** Reads a Word 97–2003 file. `header` is the start of its main stream. */
export async function readDoc(bytes: Buffer, header: ArrayLike<number>): Promise<Block[]> {
  if (header[FLAGS_BYTE]! & ENCRYPTED) throw lockedError();
  if (header[2]! + header[3]! * 256 < WORD_97_VERSION)
    throw new ReadError("unsupported", "Lectern cannot read files from Word 95 or earlier. Save it as DOCX.");
  const word = await new WordExtractor().extract(bytes);
  const asWritten = { filterUnicode: false };
  const parts = [
    word.getBody(asWritten),
    word.getTextboxes({ ...asWritten, includeHeadersAndFooters: false }),
    word.getFootnotes(asWritten),
    word.getEndnotes(asWritten),
    word.getAnnotations(asWritten),
  ];
  return parts.flatMap(blocksOf);
}
