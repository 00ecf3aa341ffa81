import { isUtf8 } from "node:buffer";
import { ReadError } from "../document.js";
import { checkSize, MAX_TEXT_BYTES } from "../limits.js";

const SAMPLE_BYTES = 32 * 1024;

async function decodeLegacy(bytes: Uint8Array): Promise<string> {
  const [{ detect }, { decode, encodingExists }] = await Promise.all([
    import("chardet"),
    import("iconv-lite"),
  ]);
  // Detection takes a second a megabyte, and learns nothing from the ASCII that a file starts with.
  const start = Math.max(0, bytes.findIndex((byte) => byte > 127) - 256);
  const encoding = detect(bytes.subarray(start, start + SAMPLE_BYTES)) ?? "";
  if (encodingExists(encoding)) return decode(bytes, encoding);
  throw new ReadError("unsupported", "The text's encoding is unknown. Save the file as UTF-8.");
}

/** A text file's characters, with "\n" ending each line. Refuses bytes that are not text. */
export async function decodeText(bytes: Uint8Array): Promise<string> {
  checkSize(bytes.length, MAX_TEXT_BYTES, "text");
  const text = isUtf8(bytes) ? new TextDecoder().decode(bytes) : await decodeLegacy(bytes);
  const sample = text.slice(0, SAMPLE_BYTES);
  const unprintable = sample.match(/(?![\s\x1b])[\p{Cc}\ufffd]/gu)?.length ?? 0; // eslint-disable-line no-control-regex
  if (unprintable > 1 + sample.length / 50)
    throw new ReadError(
      "unsupported",
      "Lectern cannot read this type of file. If it is a document, save it as PDF, DOCX or UTF-8 text.",
    );
  return text.replace(/\r\n?/g, "\n");
}
