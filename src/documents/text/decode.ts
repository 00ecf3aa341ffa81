import { isUtf8 } from "node:buffer";
import { ReadError } from "../document.js";
import { checkSize, MAX_TEXT_BYTES } from "../limits.js";

const SAMPLE_BYTES = 64 * 1024;
/** The fewer the candidates, the less text it takes to tell them apart. */
const ENCODINGS =
  "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be gb18030 big5 cp932 euc-jp cp949 cp1251 cp1252".split(" ");

async function decodeDetected(bytes: Uint8Array): Promise<string | undefined> {
  const [{ detect }, { decode, encodingExists }] = await Promise.all([
    import("jschardet"),
    import("iconv-lite"),
  ]);
  // The detector reads only a sample, and would learn nothing from a long start in ASCII.
  const start = Math.max(0, bytes.findIndex((byte) => byte > 127 || byte === 0) - 1024);
  const { encoding } = detect(bytes.subarray(start, start + SAMPLE_BYTES), { detectEncodings: ENCODINGS });
  return encoding && encodingExists(encoding) ? decode(bytes, encoding) : undefined;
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
