import { isUtf8 } from "node:buffer";
import { ReadError } from "../document.js";
import { checkSize, MAX_TEXT_BYTES } from "../limits.js";

const TAB = 9;
const SAMPLE_BYTES = 64 * 1024;
/** The fewer the candidates, the less text it takes to tell them apart. */
const ENCODINGS =
  "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be gb18030 big5 cp932 euc-jp cp949 cp1251 cp1252".split(" ");

/** The words that are not ASCII. A Chinese header over many rows of numbers would otherwise be outvoted. */
function sampleOf(bytes: Uint8Array): Uint8Array {
  const start = bytes.subarray(0, SAMPLE_BYTES);
  // Control codes mean UTF-16 or no text at all, and neither can be cut into words.
  if (start.some((byte) => byte < TAB)) return start;
  const from = Math.max(0, bytes.findIndex((byte) => byte > 127) - 12);
  const words = Buffer.from(bytes.subarray(from, from + SAMPLE_BYTES))
    .toString("latin1")
    .match(/[a-zA-Z]{0,12}[\x80-\xff]\d?(?:[@-~]|[\x80-\xff]\d?)*/g);
  return words ? Buffer.from(words.join(" "), "latin1") : start;
}

async function decodeDetected(bytes: Uint8Array): Promise<string | undefined> {
  const [{ detect }, { decode, encodingExists }] = await Promise.all([
    import("jschardet"),
    import("iconv-lite"),
  ]);
  const { encoding } = detect(sampleOf(bytes), { detectEncodings: ENCODINGS });
  // The detector gives both byte orders one name, which the decoder takes as little-endian.
  const name = encoding === "UTF-16" && bytes[0] === 0xfe ? "utf-16be" : encoding;
  return name && encodingExists(name) ? decode(bytes, name) : undefined;
}

/** A text file's characters, with "\n" ending each line. Refuses bytes that are not text. */
export async function decodeText(bytes: Uint8Array): Promise<string> {
  checkSize(bytes.length, MAX_TEXT_BYTES, "text");
  const isPlainUtf8 = isUtf8(bytes) && !bytes.includes(0);
  const text = isPlainUtf8 ? new TextDecoder().decode(bytes) : await decodeDetected(bytes);
  if (text === undefined)
    throw new ReadError(
      "unsupported",
      "Lectern cannot read this type of file. If it is a document, save it as PDF, DOCX or UTF-8 text.",
    );
  return text.replace(/\r\n?/g, "\n");
}
