import { isUtf8 } from "node:buffer";
import { ReadError } from "../document.js";
import { checkSize, MAX_TEXT_BYTES } from "../limits.js";

/** The fewer the candidates, the less text it takes to tell them apart. */
const ENCODINGS = "utf-8 utf-16 utf-16-le utf-16-be gb18030 big5 cp932 euc-jp cp949 cp1251 cp1252".split(" ");

/** The middle of a run of ASCII, which would outvote a Chinese header over many rows. In pairs, for UTF-16's sake. */
const FILLER = /(?<=[\t-~]{10})(?:[\t-~]{2})+(?=[\t-~]{10})/g;

async function decodeDetected(bytes: Uint8Array): Promise<string | undefined> {
  const [{ detect }, { decode, encodingExists }] = await Promise.all([
    import("jschardet"),
    import("iconv-lite"),
  ]);
  const { encoding } = detect(decode(bytes, "binary").replace(FILLER, ""), { detectEncodings: ENCODINGS });
  // The detector gives both byte orders one name, which the decoder takes as little-endian.
  const name = encoding === "UTF-16" && bytes[0] === 0xfe ? "utf-16be" : encoding;
  return name && encodingExists(name) ? decode(bytes, name) : undefined;
}

/** A text file's characters, with "\n" ending each line. Refuses bytes that are not text. */
export async function decodeText(bytes: Uint8Array): Promise<string> {
  checkSize(bytes.length, MAX_TEXT_BYTES, "text");
  // The detector takes a log with terminal colours for a binary file.
  const isPlainUtf8 = isUtf8(bytes) && !bytes.includes(0);
  const text = isPlainUtf8 ? new TextDecoder().decode(bytes) : await decodeDetected(bytes);
  if (text === undefined)
    throw new ReadError(
      "unsupported",
      "Lectern cannot read this type of file. If it is a document, save it as PDF, DOCX or UTF-8 text.",
    );
  return text.replace(/\r\n?/g, "\n");
}
